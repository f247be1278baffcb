// Records one case, for a simulator built with --trace: every signal in its last cycles to failure.vcd, and the ports
// throughout to ports.json. That is a list of rows, which the host makes for the cycles in which something moved.
#pragma once

#include <cstdint>
#include <fstream>
#include <string>

#include "core.h"

class Recorder {
 public:
  Recorder(Core& core, uint64_t first, uint64_t last) : core_(core), first_(first), last_(last), ports_("ports.json") {
    ports_ << '[';
  }

  ~Recorder() { ports_ << "]\n"; }

  bool Covers(uint64_t cycle) const { return cycle >= first_ && cycle <= last_; }
  bool Done(uint64_t cycle) const { return cycle > last_; }

  void Sample(uint64_t cycle, int clock) {
    if (Covers(cycle) && last_ - cycle < kVcdCycles) core_.Dump(2 * cycle + clock);
  }

  // `items` is JSON, without the brackets.
  void AddRow(const std::string& items) {
    if (rows_ < kMaxRows) ports_ << (rows_++ ? ",[" : "[") << items << ']';
  }

 private:
  static constexpr uint64_t kVcdCycles = 2000;
  static constexpr int kMaxRows = 1000;

  Core& core_;
  const uint64_t first_, last_;
  std::ofstream ports_;
  int rows_ = 0;
};
