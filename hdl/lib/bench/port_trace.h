// The port trace: what the bench drove and saw in every cycle, for hdl/lib/replay to repeat on the netlist.
//
// The file is kMagic, a record of 9 bytes for each cycle, and a last record that holds a checksum of the others.
// A record is in_data and out_data, little-endian, then a byte of flags.
#pragma once

#include <cstdint>
#include <cstring>
#include <fstream>
#include <optional>
#include <stdexcept>
#include <string>

namespace port_trace {

// The ports just before a rising edge. The streams' bits are in the order of shell.sv's inputs_q and outputs_q.
struct Cycle {
  bool reset;
  uint64_t inputs;   // in_valid, in_last, out_ready, in_data
  uint64_t outputs;  // out_valid, out_last, in_ready, out_data
};

constexpr int kReadyBit = 32, kLastBit = 33, kValidBit = 34;

constexpr uint64_t Pack(bool valid, bool last, bool ready, uint32_t data) {
  return uint64_t{valid} << kValidBit | uint64_t{last} << kLastBit | uint64_t{ready} << kReadyBit | data;
}

constexpr char kMagic[8] = {'p', 'k', 'p', 'o', 'r', 't', 's', '1'};
constexpr int kRecordBytes = 9;
constexpr uint8_t kEndFlag = 0x80;

constexpr uint64_t Mix(uint64_t checksum, uint64_t data, uint8_t flags) {
  checksum = (checksum ^ data) * 0x9e3779b97f4a7c15;
  return (checksum ^ checksum >> 32) + flags + 1;
}

class Writer {
 public:
  explicit Writer(const std::string& path) : file_(path, std::ios::binary) { file_.write(kMagic, sizeof kMagic); }

  void Add(const Cycle& cycle) {
    const uint64_t data = cycle.outputs << 32 | static_cast<uint32_t>(cycle.inputs);
    const uint8_t flags = cycle.reset << 6 | cycle.outputs >> 32 << 3 | cycle.inputs >> 32;
    Put(data, flags);
    checksum_ = Mix(checksum_, data, flags);
  }

  // Returns whether the whole file was written.
  bool Finish() {
    Put(checksum_, kEndFlag);
    return file_.flush().good();
  }

 private:
  void Put(uint64_t data, uint8_t flags) {
    char record[kRecordBytes];
    for (int i = 0; i < 8; ++i) record[i] = static_cast<char>(data >> 8 * i);
    record[8] = static_cast<char>(flags);
    file_.write(record, kRecordBytes);
  }

  std::ofstream file_;
  uint64_t checksum_ = 0;
};

class Reader {
 public:
  explicit Reader(const std::string& path) : file_(path, std::ios::binary) {
    char magic[sizeof kMagic];
    if (!file_.read(magic, sizeof magic) || std::memcmp(magic, kMagic, sizeof magic)) {
      throw std::runtime_error(path + " is not a port trace");
    }
  }

  // Nothing after the last cycle. Only then is the file known to be whole.
  std::optional<Cycle> Next() {
    char record[kRecordBytes];
    if (!file_.read(record, kRecordBytes)) throw std::runtime_error("the port trace is truncated");
    uint64_t data = 0;
    for (int i = 0; i < 8; ++i) data |= uint64_t{static_cast<uint8_t>(record[i])} << 8 * i;
    const uint8_t flags = record[8];
    if (flags & kEndFlag) {
      if (flags != kEndFlag || data != checksum_ || file_.peek() != EOF) {
        throw std::runtime_error("the port trace is damaged");
      }
      return std::nullopt;
    }
    checksum_ = Mix(checksum_, data, flags);
    return Cycle{(flags >> 6) != 0, uint64_t{flags & 7u} << 32 | static_cast<uint32_t>(data),
                 uint64_t{flags >> 3 & 7u} << 32 | data >> 32};
  }

 private:
  std::ifstream file_;
  uint64_t checksum_ = 0;
};

}  // namespace port_trace
