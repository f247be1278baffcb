// Checks that a netlist behaves as its RTL did, by driving it with the inputs that the bench recorded.
//
//   replay PROGRAM PORTS RESULT
//
// PROGRAM is the netlist (see program.h), and PORTS the bench's trace (see port_trace.h, in hdl/lib/bench). RESULT is
//   {"cycles": compared, "words": compared and taken, "difference": null or the first, as
//    {"cycle": counted from the end of reset, "port": "out_data_o", "rtl": "hex", "netlist": "hex"}}
// Where no word was compared, no difference means little. If there is no verdict,
// there is no RESULT, and the exit status is not zero.

#include <cstdint>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <optional>
#include <stdexcept>

#include "circuit.h"
#include "port_trace.h"
#include "program.h"
#include "simulator.h"

namespace {

using port_trace::kLastBit;
using port_trace::kReadyBit;
using port_trace::kValidBit;

struct Port {
  const char* name;
  int shift, width;
  bool needs_valid;
};

constexpr Port kPorts[] = {{"out_valid_o", kValidBit, 1, false},
                           {"in_ready_o", kReadyBit, 1, false},
                           {"out_data_o", 0, 32, true},
                           {"out_last_o", kLastBit, 1, true}};

struct Difference {
  uint64_t cycle;
  const char* port;
  uint64_t rtl, netlist;
};

struct Result {
  uint64_t cycles = 0, words = 0;
  std::optional<Difference> difference;
};

void Compare(const port_trace::Cycle& cycle, uint64_t outputs, Result& result) {
  const bool valid = cycle.outputs >> kValidBit & 1;
  for (const Port& port : kPorts) {
    const uint64_t rtl = cycle.outputs >> port.shift & LowBits(port.width);
    const uint64_t netlist = outputs >> port.shift & LowBits(port.width);
    if (rtl != netlist && (valid || !port.needs_valid)) {
      result.difference = {result.cycles, port.name, rtl, netlist};
      break;
    }
  }
  ++result.cycles;
  result.words += valid && cycle.inputs >> kReadyBit & 1;
}

Result Replay(Simulator& simulator, port_trace::Reader& trace) {
  Result result;
  // To its end even after a difference, which damage to the trace could have caused.
  while (const auto cycle = trace.Next()) {
    if (result.difference) continue;
    const uint64_t outputs = simulator.Cycle(cycle->reset, cycle->inputs);
    if (!cycle->reset) Compare(*cycle, outputs, result);
  }
  return result;
}

void WriteResult(const char* path, const Result& result) {
  std::ofstream file(path);
  file << R"({"cycles": )" << result.cycles << R"(, "words": )" << result.words << R"(, "difference": )";
  if (const auto& difference = result.difference) {
    file << R"({"cycle": )" << difference->cycle << R"(, "port": ")" << difference->port << std::hex;
    file << R"(", "rtl": ")" << difference->rtl << R"(", "netlist": ")" << difference->netlist << R"("})";
  } else {
    file << "null";
  }
  if (!(file << "}\n").flush()) throw std::runtime_error(std::string("cannot write ") + path);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: replay PROGRAM PORTS RESULT\n";
    return 2;
  }
  std::remove(argv[3]);
  try {
    Program program(argv[1]);
    Circuit circuit(program);
    Simulator simulator(circuit);
    port_trace::Reader trace(argv[2]);
    const Result result = Replay(simulator, trace);
    WriteResult(argv[3], result);
    std::cout << "replay: " << result.cycles << " cycles, " << (result.difference ? "a" : "no") << " difference\n";
  } catch (const std::exception& error) {
    std::cerr << "replay: " << error.what() << '\n';
    return 1;
  }
}
