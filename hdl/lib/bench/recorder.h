// Records one case, for a simulator built with --trace: every signal in its last cycles to failure.vcd, and the
// streams throughout to ports.json. A row of that is a cycle in or just after a transfer: its number, then for the input
// and for the output valid, ready, last and data. Without valid, last and data count as zero.
#pragma once

#include <array>
#include <cstdint>
#include <fstream>

#include "Vdut.h"
#include "verilated_vcd_c.h"

class Recorder {
 public:
  Recorder(Vdut& dut, uint64_t first, uint64_t last) : dut_(dut), first_(first), last_(last), ports_("ports.json") {
    dut.trace(&vcd_, kLevels);
    vcd_.open("failure.vcd");
    ports_ << '[';
  }

  ~Recorder() { ports_ << "]\n"; }

  bool Done(uint64_t cycle) const { return cycle > last_; }

  void Sample(uint64_t cycle, int clock) {
    if (cycle < first_ || cycle > last_) return;
    if (last_ - cycle < kVcdCycles) vcd_.dump(2 * cycle + clock);
    const Row row = {dut_.in_valid_i,
                     dut_.in_ready_o,
                     dut_.in_valid_i && dut_.in_last_i,
                     dut_.in_valid_i ? dut_.in_data_i : 0,
                     dut_.out_valid_o,
                     dut_.out_ready_i,
                     dut_.out_valid_o && dut_.out_last_o,
                     dut_.out_valid_o ? dut_.out_data_o : 0};
    // Stalls make the sink's ready flicker all the time, which matters only while a word is offered.
    const bool moving = row[0] && row[1] || row[4];
    if (clock || rows_ == kMaxRows || !(moving || was_moving_)) return;
    ports_ << (rows_++ ? ",[" : "[") << cycle;
    for (uint32_t value : row) ports_ << ',' << value;
    ports_ << ']';
    was_moving_ = moving;
  }

 private:
  using Row = std::array<uint32_t, 8>;

  static constexpr int kLevels = 99;
  static constexpr uint64_t kVcdCycles = 2000;
  static constexpr int kMaxRows = 1000;

  Vdut& dut_;
  const uint64_t first_, last_;
  VerilatedVcdC vcd_;
  std::ofstream ports_;
  int rows_ = 0;
  bool was_moving_ = false;
};
