// The ports of any core, which its generated wrapper `dut` has joined into the vectors inputs_i and outputs_o.
#pragma once

#include <cstring>
#include <utility>

#include "rig.h"

constexpr int kResetCycles = 16;

// A port as a bus uses it. Writing to one that the core lacks does nothing.
struct Pin : Port {
  bool inverted = false;
};

class Pins {
 public:
  // The stimulus begins with the bits of the two vectors.
  Pins(const Options& options, std::istream& stimulus) : Pins(options, Sizes(stimulus)) {}

  // Lowers the clock. Only now does the core get the inputs that have been set.
  void Apply() {
    rig.frame.inputs = staged;
    std::memcpy(dut_.inputs, staged.data(), std::min(dut_.input_bytes, 4 * staged.size()));
    rig.SetClock(0);
    Bits& outputs = rig.frame.outputs;
    std::memcpy(outputs.data(), dut_.outputs, std::min(dut_.output_bytes, 4 * outputs.size()));
  }

  void Rise() {
    rig.Rise();
    std::fill(rig.frame.seen.begin(), rig.frame.seen.end(), 0);
  }

  // All its bits alike.
  void Set(const Pin& pin, bool level) {
    pin.Fill(staged, [&](size_t) { return level != pin.inverted ? ~0u : 0u; });
  }

  void Put(const Pin& pin, const Bits& value) {
    pin.Fill(staged, [&](size_t i) { return pin.inverted ? ~WordOf(value, i) : WordOf(value, i); });
  }

  // For a signal that the core must ignore. Its lowest bits may be kept at zero.
  void Scramble(const Pin& pin, uint32_t zeros = 0) {
    pin.Fill(staged, [&](size_t i) { return static_cast<uint32_t>(noise_()) << (i ? 0 : zeros); });
  }

  // Looking at an output makes it one that the netlist must get right in this cycle.
  Bits Get(const Port& port) {
    See(port);
    return port.Read(rig.frame.outputs);
  }

  uint32_t Number(const Pin& pin) {
    if (!pin) return 0;
    See(pin);
    return pin.Word(rig.frame.outputs) ^ (pin.inverted ? pin.Mask(0) : 0);
  }

  bool IsHigh(const Pin& pin, bool if_absent = false) { return pin ? Number(pin) != 0 : if_absent; }

  void See(const Port& port) {
    if (rig.IsTracing()) port.Fill(rig.frame.seen, [](size_t) { return ~0u; });
  }

  Rig rig;
  Bits staged;  // the inputs for the next Apply

 private:
  struct Sizes {
    explicit Sizes(std::istream& in) { in >> inputs >> outputs; }
    size_t inputs = 0, outputs = 0;
  };

  Pins(const Options& options, Sizes sizes)
      : rig(options, sizes.inputs, sizes.outputs, kResetCycles), staged(rig.frame.inputs), dut_(rig.core.Flat()),
        noise_(options.seed) {}

  const Core::FlatPorts dut_;
  std::mt19937 noise_;
};
