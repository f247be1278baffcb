#include "verilated_core.h"

Core::FlatPorts Core::Flat() {
  Vdut& dut = model_->dut;
  return {&dut.inputs_i, sizeof dut.inputs_i, &dut.outputs_o, sizeof dut.outputs_o};
}
