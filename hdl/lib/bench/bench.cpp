// The one test bench. It sends packets to the core and records the replies and their timing; it knows
// nothing of what they mean, and judges only the handshake.
//
//   bench STIMULUS REPLIES SEED WATCHDOG_CYCLES [FIRST LAST]
//
// FIRST and LAST are the cycles to record, in a simulator built with --trace; see recorder.h.
// A line of STIMULUS is a packet:  WAIT STALLS COUNT WORD...
//   WAIT = 1 holds it back until all earlier replies are in; STALLS = 1 stalls both streams at random.
// A line of REPLIES answers a packet, or ends the run:
//   reply FIRST_IN LAST_OUT COUNT WORD... [FLAG CYCLES STARTS]...
//   fault MESSAGE | watchdog MESSAGE
// Every number is hexadecimal.

#include <array>
#include <cstdint>
#include <deque>
#include <fstream>
#include <iostream>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "Vdut.h"
#include "verilated.h"
#if VM_TRACE
#include "recorder.h"
#endif

namespace {

constexpr int kResetCycles = 4;
constexpr int kQuietCycles = 64;  // watched after the last reply, for one too many
constexpr size_t kMaxReplyWords = 1 << 16;
constexpr int kFlags = 32;

struct Packet {
  bool wait = false;
  bool stalls = false;
  std::vector<uint32_t> words;
};

std::optional<Packet> ReadPacket(std::istream& in) {
  Packet packet;
  size_t count = 0;
  if (!(in >> packet.wait >> packet.stalls >> count)) return std::nullopt;
  packet.words.resize(count);
  for (uint32_t& word : packet.words) in >> word;
  return packet;
}

// Says when one side of a stream is willing: mostly short gaps, now and then one that outlasts a pipeline.
class Staller {
 public:
  Staller(uint32_t seed, uint32_t long_gap_odds) : random_(seed), long_gap_odds_(long_gap_odds) {}

  bool Willing() {
    if (gap_ == 0 && random_() % long_gap_odds_ == 0) gap_ = random_() % 512;
    if (gap_ == 0) return random_() % 3 != 0;
    --gap_;
    return false;
  }

 private:
  std::mt19937 random_;
  uint32_t long_gap_odds_;
  uint32_t gap_ = 0;
};

class Bench {
 public:
  Bench(VerilatedContext& context, std::istream& stimulus, std::ostream& replies, uint32_t seed,
        uint64_t watchdog)
      : dut_(&context), stimulus_(stimulus), replies_(replies), noise_(seed), source_(seed + 1, 512),
        sink_(seed + 2, 16), watchdog_(watchdog) {}

  ~Bench() { dut_.final(); }

#if VM_TRACE
  void Record(uint64_t first, uint64_t last) { recorder_.emplace(dut_, first, last); }
#endif

  void Run() {
    dut_.contextp()->assertOn(false);  // Random registers may break any assertion until they are reset.
    dut_.rst_i = 1;
    dut_.in_valid_i = 0;
    dut_.out_ready_i = 0;
    for (int i = 0; i < kResetCycles; ++i) {
      SetClock(0);
      SetClock(1);
    }
    dut_.rst_i = 0;
    dut_.contextp()->assertOn(true);
    packet_ = ReadPacket(stimulus_);
    while (!stopped_ && (packet_ || !unanswered_.empty())) Step();
    for (int i = 0; i < kQuietCycles && !stopped_; ++i) Step();
    std::cout << "bench: " << answered_ << " replies in " << cycle_ << " cycles\n";
  }

 private:
  void SetClock(int level) {
    dut_.clk_i = level;
    dut_.eval();
#if VM_TRACE
    if (recorder_ && !dut_.rst_i) recorder_->Sample(cycle_, level);
    if (recorder_ && recorder_->Done(cycle_)) stopped_ = true;
#endif
  }

  void Step() {
    Drive();
    SetClock(0);
    CountActivities();
    WatchInput();
    WatchOutput();
    if (!stopped_ && cycle_ - last_transfer_ > watchdog_ && (packet_ || !unanswered_.empty())) {
      Stop("watchdog", "no word moved on either stream for " + std::to_string(watchdog_) + " cycles");
    }
    SetClock(1);
    ++cycle_;
  }

  void Drive() {
    if (!offering_ && packet_ && (sent_ > 0 || !packet_->wait || unanswered_.empty())) {
      stalls_ = packet_->stalls;
      offering_ = !stalls_ || source_.Willing();
    }
    dut_.in_valid_i = offering_;
    // Without valid the other signals carry noise, which a core must ignore.
    dut_.in_data_i = offering_ ? packet_->words[sent_] : noise_();
    dut_.in_last_i = offering_ ? sent_ + 1 == packet_->words.size() : noise_() & 1;
    dut_.out_ready_i = !stalls_ || sink_.Willing();
  }

  void CountActivities() {
    if (!(dut_.activity_o | dut_.activity_start_o)) return;
    for (int flag = 0; flag < kFlags; ++flag) {
      active_[flag] += dut_.activity_o >> flag & 1;
      starts_[flag] += dut_.activity_start_o >> flag & 1;
    }
  }

  void WatchInput() {
    if (!offering_ || !dut_.in_ready_o) return;
    offering_ = false;
    last_transfer_ = cycle_;
    if (sent_++ == 0) unanswered_.push_back(cycle_);
    if (sent_ < packet_->words.size()) return;
    sent_ = 0;
    packet_ = ReadPacket(stimulus_);
  }

  void WatchOutput() {
    const uint64_t offer = uint64_t{dut_.out_last_o} << 32 | dut_.out_data_o;
    if (held_ && (!dut_.out_valid_o || offer != *held_)) {
      return Stop("fault", "the core withdrew or changed an output word before it was taken");
    }
    held_.reset();
    if (!dut_.out_valid_o) return;
    if (unanswered_.empty()) return Stop("fault", "the core offered a word when no packet awaited a reply");
    if (!dut_.out_ready_i) {
      held_ = offer;
      return;
    }
    last_transfer_ = cycle_;
    reply_.push_back(dut_.out_data_o);
    if (dut_.out_last_o) return WriteReply();
    if (reply_.size() == kMaxReplyWords) Stop("fault", "the reply never ended: `last` did not rise");
  }

  void WriteReply() {
    replies_ << "reply " << unanswered_.front() << ' ' << cycle_ << ' ' << reply_.size();
    for (uint32_t word : reply_) replies_ << ' ' << word;
    for (int flag = 0; flag < kFlags; ++flag) {
      if (active_[flag] || starts_[flag]) replies_ << ' ' << flag << ' ' << active_[flag] << ' ' << starts_[flag];
    }
    replies_ << '\n';
    unanswered_.pop_front();
    reply_.clear();
    active_.fill(0);
    starts_.fill(0);
    ++answered_;
  }

  void Stop(const char* kind, const std::string& message) {
    replies_ << kind << ' ' << message << '\n';
    stopped_ = true;
  }

  Vdut dut_;
  std::istream& stimulus_;
  std::ostream& replies_;
  std::mt19937 noise_;
  Staller source_, sink_;
  const uint64_t watchdog_;

  uint64_t cycle_ = 0, last_transfer_ = 0, answered_ = 0;
  std::optional<Packet> packet_;  // the one being sent
  size_t sent_ = 0;
  bool offering_ = false, stalls_ = false, stopped_ = false;
  std::deque<uint64_t> unanswered_;  // the cycle in which each such packet's first word was accepted
  std::optional<uint64_t> held_;     // an output that was offered and not taken
  std::vector<uint32_t> reply_;
  std::array<uint64_t, kFlags> active_{}, starts_{};
#if VM_TRACE
  std::optional<Recorder> recorder_;
#endif
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5 && argc != 7) {
    std::cerr << "usage: bench STIMULUS REPLIES SEED WATCHDOG_CYCLES [FIRST LAST]\n";
    return 2;
  }
  std::ifstream stimulus(argv[1]);
  std::ofstream replies(argv[2]);
  stimulus >> std::hex;
  replies << std::hex;
  const uint32_t seed = std::stoul(argv[3]);

  // Every register and memory starts from random bits. Verilator reads a seed of 0 as "pick one".
  VerilatedContext context;
  context.randReset(2);
  context.randSeed(static_cast<int>(seed % 0x7fffffff + 1));
  context.traceEverOn(VM_TRACE);
  Bench bench(context, stimulus, replies, seed, std::stoull(argv[4]));
#if VM_TRACE
  if (argc == 7) bench.Record(std::stoull(argv[5]), std::stoull(argv[6]));
#endif
  bench.Run();

  replies.flush();
  if (stimulus.eof() || stimulus.good()) return replies.good() ? 0 : 1;
  std::cerr << "bench: cannot read " << argv[1] << '\n';
  return 1;
}
