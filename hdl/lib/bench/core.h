// The simulated core, as a host sees it. Only packet_core.cpp and flat_core.cpp know its class, so a host is the same
// object file for every design, and the compiler's cache spares most of a build.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "options.h"

class Core {
 public:
  // The core interface.
  struct PacketPorts {
    uint8_t &rst_i, &in_valid_i, &in_last_i, &out_ready_i;
    uint32_t& in_data_i;
    const uint8_t &in_ready_o, &out_valid_o, &out_last_o;
    const uint32_t &out_data_o, &activity_o, &activity_start_o;
  };

  // Those of a generated wrapper, which has joined a core's own ports into two little-endian vectors.
  struct FlatPorts {
    void* inputs;
    size_t input_bytes;
    const void* outputs;
    size_t output_bytes;
  };

  // Its assertions are off, since random registers may break any until they are reset.
  explicit Core(const Options& options);
  ~Core();

  // A simulator has one of the two.
  PacketPorts Packets();
  FlatPorts Flat();

  void HeedAssertions();
  // Returns false if the RTL failed an assertion, or called $error, $fatal, $stop or $finish.
  bool SetClock(bool level);
  // Writes every signal to failure.vcd, in a simulator built with --trace.
  void Dump(uint64_t time);

 private:
  struct Model;
  std::unique_ptr<Model> model_;
};
