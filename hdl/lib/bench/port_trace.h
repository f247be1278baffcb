// The port trace: what the bench drove and saw in every cycle, for another simulator to repeat.
//
// The file is kMagic, then INPUT_BITS OUTPUT_BITS RESET_CYCLES, a record for each cycle, kEnd, and a checksum of all
// that. A record is a COUNT, and so many pairs of an INDEX and a WORD: the words of a Frame that differ from the cycle
// before, in the order of its members. COUNT and INDEX have 16 bits, the others 32, and all are little-endian.
#pragma once

#include <array>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>

#include "bits.h"

namespace port_trace {

// The ports just before a rising edge, in the order of the shell's registers.
struct Frame {
  Frame(size_t input_bits, size_t output_bits)
      : inputs(WordsFor(input_bits)), outputs(WordsFor(output_bits)), seen(outputs) {}

  Bits inputs, outputs;
  Bits seen;  // the outputs that the host looked at; the others may be anything
};

constexpr char kMagic[8] = {'p', 'k', 'p', 'o', 'r', 't', 's', '2'};
constexpr uint16_t kEnd = 0xffff;

constexpr uint32_t Mix(uint32_t checksum, uint32_t number) {
  checksum = (checksum ^ number) * 0x9e3779b1;
  return (checksum ^ checksum >> 15) + 1;
}

class Writer {
 public:
  Writer(const std::string& path, uint32_t input_bits, uint32_t output_bits, uint32_t reset_cycles)
      : file_(path, std::ios::binary), last_(WordsFor(input_bits) + 2 * WordsFor(output_bits)) {
    if (last_.size() >= kEnd) throw std::runtime_error("the ports have too many bits to be traced");
    file_.write(kMagic, sizeof kMagic);
    for (const uint32_t number : {input_bits, output_bits, reset_cycles}) Put(number);
  }

  void Add(const Frame& frame) {
    changed_.clear();
    uint16_t index = 0;
    const auto note = [&](uint32_t word) {
      if (word != last_[index]) changed_.push_back(index);
      last_[index++] = word;
    };
    for (const uint32_t word : frame.inputs) note(word);
    for (size_t i = 0; i < frame.outputs.size(); ++i) note(frame.outputs[i] & frame.seen[i]);
    for (const uint32_t word : frame.seen) note(word);
    Put(static_cast<uint16_t>(changed_.size()));
    for (const uint16_t each : changed_) {
      Put(each);
      Put(last_[each]);
    }
  }

  // Returns whether the whole file was written.
  bool Finish() {
    Put(kEnd);
    Put(checksum_);
    return file_.flush().good();
  }

 private:
  template <typename Number>
  void Put(Number number) {
    file_.write(reinterpret_cast<const char*>(&number), sizeof number);
    checksum_ = Mix(checksum_, number);
  }

  std::ofstream file_;
  Bits last_;
  std::vector<uint16_t> changed_;
  uint32_t checksum_ = 0;
};

class Reader {
  std::ifstream file_;
  uint32_t checksum_ = 0;

 public:
  explicit Reader(const std::string& path)
      : file_(Opened(path)), input_bits(Width()), output_bits(Width()), reset_cycles(Get<uint32_t>()),
        frame(input_bits, output_bits) {}

  // Brings `frame` to the next cycle, if there is one. Only at the end is the file known to be whole.
  bool Next() {
    const uint16_t count = Get<uint16_t>();
    if (count == kEnd) {
      const uint32_t checksum = checksum_;
      Require(Get<uint32_t>() == checksum && file_.peek() == EOF);
      return false;
    }
    for (uint16_t i = 0; i < count; ++i) {
      uint32_t& word = WordAt(Get<uint16_t>());
      word = Get<uint32_t>();
    }
    return true;
  }

  const uint32_t input_bits, output_bits, reset_cycles;
  Frame frame;

 private:
  static void Require(bool condition) {
    if (!condition) throw std::runtime_error("the port trace is damaged");
  }

  static std::ifstream Opened(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    char magic[sizeof kMagic];
    if (!file.read(magic, sizeof magic) || std::memcmp(magic, kMagic, sizeof magic)) {
      throw std::runtime_error(path + " is not a port trace");
    }
    return file;
  }

  uint32_t Width() {
    const uint32_t bits = Get<uint32_t>();
    Require(WordsFor(bits) < kEnd);
    return bits;
  }

  uint32_t& WordAt(size_t index) {
    for (Bits* part : {&frame.inputs, &frame.outputs}) {
      if (index < part->size()) return (*part)[index];
      index -= part->size();
    }
    Require(index < frame.seen.size());
    return frame.seen[index];
  }

  template <typename Number>
  Number Get() {
    Number number;
    Require(static_cast<bool>(file_.read(reinterpret_cast<char*>(&number), sizeof number)));
    checksum_ = Mix(checksum_, number);
    return number;
  }
};

}  // namespace port_trace
