#include "verilated_core.h"

Core::PacketPorts Core::Packets() {
  Vdut& dut = model_->dut;
  return {dut.rst_i,       dut.in_valid_i, dut.in_last_i,  dut.out_ready_i, dut.in_data_i,       dut.in_ready_o,
          dut.out_valid_o, dut.out_last_o, dut.out_data_o, dut.activity_o,  dut.activity_start_o};
}
