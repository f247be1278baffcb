// A circuit, and how it is loaded from its program.
#pragma once

#include <cstdint>
#include <vector>

#include "primitives.h"
#include "program.h"
#include "signals.h"

// What acts on the rising edge of one signal.
struct Domain {
  Signal clock;
  bool level = false;
  std::vector<Register> registers;
  std::vector<Write> writes;
};

class Circuit {
 public:
  // The members are in the order of the program's counts, which their initializers read.
  explicit Circuit(Program& program)
      : input_bits(program.Below(1 << 24)), first_register(kFirstInputUnit + (input_bits + kUnitBits - 1) / kUnitBits),
        memories(program.Count()), first_gate(first_register + program.Count()), signals(first_gate + program.Count()),
        program_(program) {
    signals.Declare(kConstantsUnit, 2);
    for (uint32_t unit = kFirstInputUnit; unit < first_register; ++unit) signals.Declare(unit, kUnitBits);
    signals.Declare(kClockUnit, 1);
    signals.SetWord(kConstantsUnit, 0b10);
    for (Memory& memory : memories) LoadMemory(memory);
    for (uint32_t unit = first_register; unit < first_gate; ++unit) LoadRegister(unit);
    for (uint32_t unit = first_gate; unit < signals.Units(); ++unit) gates.push_back(LoadGate(unit));
    for (uint32_t left = program.Count(); left; --left) outputs.push_back(LoadBus(kNoReader));
    for (uint32_t left = program.Count(); left; --left) collisions.push_back(LoadSignal(kNoReader));
    Program::Require(program.AtEnd());
    for (uint32_t unit = 0; unit < first_gate; ++unit) signals.Spread(unit);
  }

  Circuit(const Circuit&) = delete;

  const uint32_t input_bits, first_register;
  std::vector<Memory> memories;
  const uint32_t first_gate;
  Signals signals;
  std::vector<Gate> gates;
  std::vector<Domain> domains;
  std::vector<Register> asynchronous;  // Each is in its domain too.
  std::vector<Bus> outputs;            // Each but the last has 64 bits.
  std::vector<Signal> collisions;      // Each changes when a block RAM first gives noise.

 private:
  // For what is read whether or not it has changed.
  static constexpr uint32_t kNoReader = kConstantsUnit;

  Signal LoadSignal(uint32_t reader) {
    const uint32_t number = program_.Below(uint64_t{signals.Units()} * kUnitBits);
    const Signal signal = {number / kUnitBits, number % kUnitBits};
    const bool within_gate = reader >= first_gate && signal.unit == reader;
    Program::Require(reader < first_gate || (signal.unit <= reader && signal.bit < signals.Width(signal.unit)));
    if (reader != kNoReader && !within_gate) signals.Subscribe(reader, signal);
    return signal;
  }

  Bus LoadBus(uint32_t reader) {
    Bus bus;
    for (uint32_t left = program_.Below(kUnitBits + 1); left; --left) bus.Append(LoadSignal(reader));
    return bus;
  }

  Domain& LoadDomain() {
    const Signal clock = LoadSignal(kNoReader);
    for (Domain& domain : domains) {
      if (domain.clock == clock) return domain;
    }
    return domains.emplace_back(Domain{clock, false, {}, {}});
  }

  void LoadMemory(Memory& memory) {
    const uint32_t size = program_.Count();
    Program::Require(size && !(size & (size - 1)));
    for (uint32_t i = 0; i < size; ++i) memory.words.push_back(program_.Wide());
    for (uint32_t left = program_.Count(); left; --left) {
      Domain& domain = LoadDomain();
      domain.writes.push_back(
          {&memory, LoadSignal(kNoReader), LoadBus(kNoReader), LoadBus(kNoReader), program_.Wide()});
    }
  }

  void LoadRegister(uint32_t unit) {
    Domain& domain = LoadDomain();
    const Signal enable = LoadSignal(unit), reset = LoadSignal(unit);
    const bool is_asynchronous = program_.Below(2);
    domain.registers.push_back({unit, enable, reset, LoadBus(unit), program_.Wide()});
    if (is_asynchronous) asynchronous.push_back(domain.registers.back());
    signals.Declare(unit, domain.registers.back().data.width);
    signals.SetWord(unit, program_.Wide());
  }

  Gate LoadGate(uint32_t unit) {
    const uint32_t kind = program_.Below(std::variant_size_v<Gate>), width = program_.Below(kUnitBits + 1);
    Program::Require(width > 0);
    signals.Declare(unit, width);
    if (kind == 0) return LoadLuts(unit);
    if (kind == 1) return LoadChain(unit);
    if (kind == 2) return Multiplier{LoadFactor(unit), LoadFactor(unit)};
    Memory& memory = memories[program_.Below(memories.size())];
    memory.readers.push_back(unit);
    return Read{&memory, LoadBus(unit)};
  }

  Luts LoadLuts(uint32_t unit) {
    Luts gate{std::vector<Luts::Lut>(signals.Width(unit))};
    for (Luts::Lut& lut : gate.luts) {
      for (uint32_t& input : lut.inputs) input = signals.KeepByte(LoadSignal(unit));
      lut.table = program_.Below(1 << 16);
    }
    return gate;
  }

  Chain LoadChain(uint32_t unit) {
    Chain chain;
    chain.carry = LoadSignal(unit);
    for (Bus& pin : chain.pins) pin = LoadBus(unit);
    for (uint32_t stage = 0; stage + 1 < signals.Width(unit); ++stage) {
      const uint64_t tables = program_.Word();
      for (int row = 0; row < 16; ++row) {
        chain.propagate[row] |= (tables >> row & 1) << stage;
        chain.generate[row] |= (tables >> (16 + row) & 1) << stage;
      }
    }
    return chain;
  }

  Multiplier::Factor LoadFactor(uint32_t unit) {
    const Bus bus = LoadBus(unit);
    Program::Require(bus.width > 0);
    return {bus, uint64_t{program_.Below(2)} << (bus.width - 1)};
  }

  Program& program_;
};
