// Runs a circuit as the bench runs the RTL: the inputs change as the clock falls, and then the clock rises.
#pragma once

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

#include "bits.h"
#include "circuit.h"

class Simulator {
 public:
  explicit Simulator(Circuit& circuit)
      : circuit_(circuit), signals_(circuit.signals), simple_(IsSimple(circuit)) {
    Settle();
    for (Domain& domain : circuit_.domains) domain.level = signals_.Read(domain.clock);
  }

  // Afterwards the shell's output register holds the core's outputs from before the edge.
  void Cycle(const Bits& inputs) {
    for (uint32_t unit = kFirstInputUnit; unit < circuit_.first_register; ++unit) {
      signals_.Set(unit, Wide(inputs, unit - kFirstInputUnit));
    }
    if (simple_) {
      Settle();
      for (const Domain& domain : circuit_.domains) Sample(domain);
      Commit();
    } else {
      SetClock(0);
      SetClock(1);
    }
  }

  Bits Outputs() const {
    Bits bits;
    for (const Bus& bus : circuit_.outputs) {
      for (const uint32_t word : BitsOf(signals_.Read(bus))) bits.push_back(word);
    }
    return bits;
  }

 private:
  static constexpr int kMaxRounds = 10000;

  static uint64_t Wide(const Bits& bits, size_t index) {
    return uint64_t{WordOf(bits, 2 * index + 1)} << 32 | bits[2 * index];
  }

  // Whether the clock's rising edge is the only event, and no gate lies between it and the outputs.
  static bool IsSimple(const Circuit& circuit) {
    const auto on_clock = [](const Domain& domain) {
      return domain.clock.unit == kClockUnit || domain.clock.unit == kConstantsUnit;
    };
    const auto registered = [&](const Bus& bus) {
      const auto is_gate = [&](const Bus::Piece& piece) { return piece.unit >= circuit.first_gate; };
      return std::none_of(bus.pieces.begin(), bus.pieces.end(), is_gate);
    };
    return circuit.asynchronous.empty() && !circuit.signals.HasReaders(kClockUnit) &&
           std::all_of(circuit.domains.begin(), circuit.domains.end(), on_clock) &&
           std::all_of(circuit.outputs.begin(), circuit.outputs.end(), registered);
  }

  // What one edge changes may be the clock or the reset of something else, so this repeats until all is quiet.
  void SetClock(bool level) {
    signals_.Set(kClockUnit, level);
    for (int round = 0; round < kMaxRounds; ++round) {
      Settle();
      bool active = false;
      for (Domain& domain : circuit_.domains) {
        const bool before = std::exchange(domain.level, signals_.Read(domain.clock));
        if (before || !domain.level) continue;
        Sample(domain);
        active = true;
      }
      for (const Register& r : circuit_.asynchronous) {
        if (signals_.Read(r.reset)) Propose(r.unit, r.reset_value);
      }
      if (!active && changes_.empty()) return;
      Commit();
    }
    throw std::runtime_error("the netlist oscillates: its clocks and resets keep triggering one another");
  }

  void Settle() {
    uint32_t unit = circuit_.first_gate;
    for (const Gate& gate : circuit_.gates) {
      if (signals_.TakeStale(unit)) std::visit([&](const auto& g) { g.Evaluate(signals_, unit); }, gate);
      ++unit;
    }
  }

  // No signal changes before Commit, so all see the values from before the edge.
  void Sample(const Domain& domain) {
    if (domain.clock.unit == kConstantsUnit) return;
    for (const Register& r : domain.registers) {
      if (signals_.TakeStale(r.unit)) Propose(r.unit, r.Next(signals_));
    }
    for (const Write& write : domain.writes) write.Clock(signals_);
  }

  void Propose(uint32_t unit, uint64_t word) {
    if (word != signals_.Word(unit)) changes_.emplace_back(unit, word);
  }

  void Commit() {
    for (const auto& [unit, word] : changes_) signals_.Set(unit, word);
    changes_.clear();
  }

  Circuit& circuit_;
  Signals& signals_;
  const bool simple_;
  std::vector<std::pair<uint32_t, uint64_t>> changes_;
};
