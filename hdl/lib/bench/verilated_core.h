// What core.h declares, for a core that Verilator has compiled.
#pragma once

#include "Vdut.h"
#include "core.h"
#include "verilated.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

struct Core::Model {
  struct Context : VerilatedContext {
    explicit Context(const Options& options) {
      randReset(options.start);
      // Verilator reads a seed of 0 as "pick one".
      randSeed(static_cast<int>((options.seed + options.state) % 0x7fffffff + 1));
      const char* arguments[] = {"bench", "+tap"};
      commandArgs(options.tap ? 2 : 1, arguments);
      fatalOnError(false);
      traceEverOn(VM_TRACE);
      assertOn(false);
    }
  };

  explicit Model(const Options& options) : context(options), dut(&context) {
#if VM_TRACE
    dut.trace(&vcd, kLevels);
    vcd.open("failure.vcd");
#endif
  }

  Context context;
  Vdut dut;
#if VM_TRACE
  static constexpr int kLevels = 99;
  VerilatedVcdC vcd;
#endif
};

Core::Core(const Options& options) : model_(std::make_unique<Model>(options)) {}

Core::~Core() { model_->dut.final(); }

void Core::HeedAssertions() { model_->context.assertOn(true); }

bool Core::SetClock(bool level) {
  model_->dut.clk_i = level;
  model_->dut.eval();
  if (!model_->context.gotFinish()) return true;
  model_->context.gotFinish(false);
  return false;
}

void Core::Dump([[maybe_unused]] uint64_t time) {
#if VM_TRACE
  model_->vcd.dump(time);
#endif
}
