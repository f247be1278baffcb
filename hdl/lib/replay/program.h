// Reads the file that pkbench_core/netlist/program.py writes.
//
// A circuit is a list of units, each with up to 64 output bits: the constants 0 and 1, the clock, the inputs, the
// registers, and then the gates, each after those that it reads. A signal is 64 * unit + bit.
// The file is kMagic, then these, in little-endian words of 32 bits, then a CRC-32 of all before it:
//
//   program   INPUT_BITS MEMORIES REGISTERS GATES memory... register... gate... COUNT outputs:bus...
//             COUNT collision:signal...
//   memory    SIZE wide... WRITES write...
//   write     clock:signal enable:signal address:bus data:bus mask:wide
//   register  clock:signal enable:signal reset:signal ASYNCHRONOUS data:bus reset_value:wide initial:wide
//   gate      0 WIDTH (signal signal signal signal TABLE)...      LUTs
//             1 WIDTH carry:signal bus bus bus bus TABLES...      a carry chain; generate << 16 | propagate
//             2 WIDTH bus SIGNED bus SIGNED                       a multiplier
//             3 WIDTH MEMORY address:bus                          a read
//   bus       WIDTH signal...
//   wide      LOW HIGH
#pragma once

#include <cstdint>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>

class Program {
 public:
  explicit Program(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    bytes_.assign(std::istreambuf_iterator<char>(file), {});
    if (bytes_.size() < kMagicBytes + 4 || bytes_.compare(0, kMagicBytes, kMagic)) {
      throw std::runtime_error(path + " is not a program");
    }
    const uint32_t checksum = WordAt(bytes_.size() - 4);
    bytes_.resize(bytes_.size() - 4);
    Require(checksum == Crc32());
  }

  static void Require(bool condition) {
    if (!condition) throw std::runtime_error("the program is damaged");
  }

  uint32_t Word() {
    Require(place_ + 4 <= bytes_.size());
    place_ += 4;
    return WordAt(place_ - 4);
  }

  uint32_t Below(uint64_t limit) {
    const uint32_t word = Word();
    Require(word < limit);
    return word;
  }

  // Of things that are still to be read.
  uint32_t Count() { return Below(bytes_.size() / 4); }

  uint64_t Wide() {
    const uint64_t low = Word();
    return uint64_t{Word()} << 32 | low;
  }

  bool AtEnd() const { return place_ == bytes_.size(); }

 private:
  static constexpr char kMagic[] = "pkprog02";
  static constexpr size_t kMagicBytes = sizeof kMagic - 1;

  uint32_t WordAt(size_t place) const {
    uint32_t word = 0;
    for (int i = 0; i < 4; ++i) word |= uint32_t{static_cast<uint8_t>(bytes_[place + i])} << 8 * i;
    return word;
  }

  uint32_t Crc32() const {
    uint32_t crc = ~0u;
    for (const uint8_t byte : bytes_) {
      crc ^= byte;
      for (int i = 0; i < 8; ++i) crc = crc >> 1 ^ (crc & 1) * 0xedb88320;
    }
    return ~crc;
  }

  std::string bytes_;
  size_t place_ = kMagicBytes;
};
