// The primitives; pkbench_core/netlist/primitives.py says what each means.
#pragma once

#include <array>
#include <cstdint>
#include <variant>
#include <vector>

#include "signals.h"

struct Memory {
  std::vector<uint64_t> words;  // a power of two of them
  std::vector<uint32_t> readers;

  uint64_t& WordAt(uint64_t bit) { return words[bit / 64 & (words.size() - 1)]; }
};

struct Luts {
  struct Lut {
    std::array<uint32_t, 4> inputs;  // places in Signals::Bytes()
    uint32_t table;
  };

  std::vector<Lut> luts;

  void Evaluate(Signals& signals, uint32_t unit) const {
    const uint8_t* const bytes = signals.Bytes();
    uint8_t* output = signals.Bytes() + signals.FirstByte(unit);
    uint64_t word = 0;
    for (const Lut& lut : luts) {
      const auto& in = lut.inputs;
      const uint32_t row = bytes[in[0]] + 2 * bytes[in[1]] + 4 * (bytes[in[2]] + 2 * bytes[in[3]]);
      const uint64_t bit = lut.table >> row & 1;
      *output++ = bit;
      word = word >> 1 | bit << 63;
    }
    signals.SetWord(unit, word >> (64 - luts.size()));
  }
};

// Evaluates all its stages at once, with a bit of each word for a stage.
struct Chain {
  using Table = std::array<uint64_t, 16>;

  Signal carry;
  std::array<Bus, 4> pins;
  Table propagate{}, generate{};

  static uint64_t Select(uint64_t select, uint64_t if_zero, uint64_t if_one) {
    return if_zero ^ ((if_zero ^ if_one) & select);
  }

  template <int kPins>
  static uint64_t LookUp(const uint64_t* table, const uint64_t* pins) {
    if constexpr (kPins == 0) {
      return *table;
    } else {
      constexpr int kLast = kPins - 1;
      return Select(pins[kLast], LookUp<kLast>(table, pins), LookUp<kLast>(table + (1 << kLast), pins));
    }
  }

  void Evaluate(Signals& signals, uint32_t unit) const {
    const uint64_t values[] = {signals.Read(pins[0]), signals.Read(pins[1]), signals.Read(pins[2]),
                               signals.Read(pins[3])};
    const uint64_t p = LookUp<4>(propagate.data(), values), g = LookUp<4>(generate.data(), values) & ~p;
    // These addends differ where a stage propagates, and elsewhere are both what it generates.
    signals.Set(unit, (p | g) + g + signals.Read(carry));
  }
};

struct Multiplier {
  struct Factor {
    Bus bus;
    uint64_t sign;  // the weight of its sign bit, or 0

    uint64_t Read(const Signals& signals) const { return (signals.Read(bus) ^ sign) - sign; }
  };

  Factor a, b;

  void Evaluate(Signals& signals, uint32_t unit) const {
    signals.Set(unit, a.Read(signals) * b.Read(signals) & LowBits(signals.Width(unit)));
  }
};

struct Read {
  Memory* memory;
  Bus address;

  void Evaluate(Signals& signals, uint32_t unit) const {
    const uint64_t bit = signals.Read(address);
    signals.Set(unit, memory->WordAt(bit) >> bit % 64 & LowBits(signals.Width(unit)));
  }
};

using Gate = std::variant<Luts, Chain, Multiplier, Read>;

struct Write {
  Memory* memory;
  Signal enable;
  Bus address, data;
  uint64_t mask;

  void Clock(Signals& signals) const {
    if (!signals.Read(enable)) return;
    const uint64_t bit = signals.Read(address);
    uint64_t& word = memory->WordAt(bit);
    word ^= (word ^ signals.Read(data) << bit % 64) & mask << bit % 64;
    for (const uint32_t reader : memory->readers) signals.MakeStale(reader);
  }
};

struct Register {
  uint32_t unit;
  Signal enable, reset;
  Bus data;
  uint64_t reset_value;

  uint64_t Next(const Signals& signals) const {
    if (signals.Read(reset)) return reset_value;
    return signals.Read(enable) ? signals.Read(data) : signals.Word(unit);
  }
};
