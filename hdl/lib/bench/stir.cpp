// The host of a module of which nothing is known. It drives random inputs until +stop, only to write the port trace.
//
// The stimulus has INPUT_BITS OUTPUT_BITS, and `port` and `reset` lines as in script.h. REPLIES gets a line
//   undefined NAME
// for each output that depends on an x. Synthesis may make anything of such a port, so the trace leaves it out.
// Without +ports there is only the one run.

#include <algorithm>

#include "pins.h"

namespace {

constexpr uint32_t kMaxSpellCycles = 512;
constexpr uint32_t kOtherSeeds = 12;  // An x of one bit has the same value in all of them once in 4,096 designs.

// Fresh bits in every cycle would restart most modules before they had done anything. So each port keeps a habit for a
// spell.
class Input {
 public:
  explicit Input(const Port& port) : port_(port) {}

  void Drive(Bits& inputs, std::mt19937& random) {
    const bool is_new = left_ == 0;
    if (is_new) {
      left_ = 1 + random() % (1 + random() % kMaxSpellCycles);
      habit_ = static_cast<Habit>(random() % kHabits);
    }
    --left_;
    if (habit_ == kSteady && !is_new) return;
    const bool is_rare = random() % 32 == 0;
    port_.Fill(inputs, [&](size_t index) -> uint32_t {
      if (habit_ == kMostlyZeros && !is_rare) return 0;
      if (habit_ == kMostlyOnes && !is_rare) return ~0u;
      return habit_ == kSmall && port_.width > 1 ? (index ? 0 : random() % 16) : random();
    });
  }

 private:
  enum Habit { kBusy, kSteady, kMostlyZeros, kMostlyOnes, kSmall, kHabits };

  Port port_;
  Habit habit_ = kBusy;
  uint32_t left_ = 0;
};

class Stirring {
 public:
  explicit Stirring(const Options& options) : stimulus_(options.stimulus), pins_(options, stimulus_ >> std::hex) {
    std::vector<Port> ports;
    size_t index = 0;
    for (std::string word; stimulus_ >> word;) {
      if (word == "port") {
        stimulus_ >> ports.emplace_back();
      } else if (stimulus_ >> index) {
        resets_.push_back({ports.at(index), ReadHex(stimulus_)[0] == 0});
      }
    }
    for (const Port& port : ports) {
      if (port.is_output) outputs.push_back(port);
      if (!port.is_output) inputs_.emplace_back(port);
    }
  }

  // Returns a digest of all that each output did. Those marked in `compared` go into the trace.
  std::vector<uint32_t> Run(const std::vector<bool>& compared) {
    Rig& rig = pins_.rig;
    std::mt19937 random(rig.options.seed);
    std::vector<uint32_t> digests(outputs.size());
    for (uint64_t cycle = 0; cycle < kResetCycles + rig.options.stop; ++cycle) {
      if (cycle == kResetCycles) rig.EndReset();
      for (Input& input : inputs_) input.Drive(pins_.staged, random);
      for (const Pin& reset : resets_) pins_.Set(reset, cycle % kResetPeriod < kResetCycles);
      pins_.Apply();
      for (size_t i = 0; i < outputs.size() && cycle >= kResetCycles; ++i) {
        for (const uint32_t word : outputs[i].Read(rig.frame.outputs)) digests[i] = port_trace::Mix(digests[i], word);
        if (i < compared.size() && compared[i]) pins_.See(outputs[i]);
      }
      pins_.Rise();
    }
    rig.Finish();
    return digests;
  }

  std::vector<Port> outputs;

 private:
  static constexpr uint64_t kResetPeriod = 4096;

  std::ifstream stimulus_;
  Pins pins_;
  std::vector<Input> inputs_;
  std::vector<Pin> resets_;
};

std::vector<uint32_t> Digests(Options options, uint64_t state) {
  options.state += state;
  options.ports.reset();
  return Stirring(options).Run({});
}

void Stir(const Options& options, std::istream&) {
  const std::vector<uint32_t> first = Digests(options, 0);
  if (!options.ports) return;
  std::vector<bool> defined(first.size(), true);
  for (uint32_t seed = 1; seed <= kOtherSeeds; ++seed) {
    const std::vector<uint32_t> other = Digests(options, seed);
    for (size_t i = 0; i < first.size(); ++i) defined[i] = defined[i] && first[i] == other[i];
  }
  Stirring stirring(options);
  stirring.Run(defined);
  std::ofstream replies(options.replies);
  for (size_t i = 0; i < defined.size(); ++i) {
    if (!defined[i]) replies << "undefined " << stirring.outputs[i].name << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) { return BenchMain(argc, argv, Stir); }
