// Numbers of any width, and the places of a core's ports within two of them: all its inputs, and all its outputs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <istream>
#include <string>
#include <vector>

using Bits = std::vector<uint32_t>;  // the lowest word first

inline size_t WordsFor(size_t bits) { return (bits + 31) / 32; }
inline uint32_t WordOf(const Bits& bits, size_t index) { return index < bits.size() ? bits[index] : 0; }
inline Bits BitsOf(uint64_t number) { return {static_cast<uint32_t>(number), static_cast<uint32_t>(number >> 32)}; }

inline Bits ReadHex(std::istream& in) {
  std::string digits;
  in >> digits;
  Bits bits(WordsFor(4 * digits.size()));
  for (size_t i = 0; i < digits.size(); ++i) {
    const char digit = digits[digits.size() - 1 - i];
    bits[i / 8] |= static_cast<uint32_t>(digit <= '9' ? digit - '0' : digit - 'a' + 10) << 4 * (i % 8);
  }
  return bits;
}

inline std::string Hex(const Bits& bits, size_t width) {
  std::string digits;
  for (size_t i = (width + 3) / 4; i-- > 0;) digits += "0123456789abcdef"[WordOf(bits, i / 8) >> 4 * (i % 8) & 15];
  return digits;
}

struct Port {
  std::string name;
  bool is_output = false;
  size_t offset = 0, width = 0;  // A port that the core lacks has no width.

  explicit operator bool() const { return width != 0; }

  // Of the port's word number `index`, the bits that the port has.
  uint32_t Mask(size_t index) const { return ~uint32_t{0} >> (32 - std::min<size_t>(32, width - 32 * index)); }

  uint32_t Word(const Bits& vector, size_t index = 0) const {
    const size_t at = offset / 32 + index;
    return (uint64_t{WordOf(vector, at + 1)} << 32 | vector[at]) >> offset % 32 & Mask(index);
  }

  Bits Read(const Bits& vector) const {
    Bits value(WordsFor(width));
    for (size_t i = 0; i < value.size(); ++i) value[i] = Word(vector, i);
    return value;
  }

  // `word` gives each word of the value, by its index.
  template <typename Words>
  void Fill(Bits& vector, Words word) const {
    for (size_t i = 0, at = offset / 32; i < WordsFor(width); ++i, ++at) {
      const uint64_t mask = uint64_t{Mask(i)} << offset % 32, value = uint64_t{word(i)} << offset % 32 & mask;
      vector[at] = (vector[at] & ~mask) | value;
      if (mask >> 32) vector[at + 1] = (vector[at + 1] & ~(mask >> 32)) | value >> 32;
    }
  }

  void Write(Bits& vector, const Bits& value) const {
    Fill(vector, [&](size_t i) { return WordOf(value, i); });
  }
};

inline std::istream& operator>>(std::istream& in, Port& port) {
  return in >> port.name >> port.is_output >> port.offset >> port.width;
}
