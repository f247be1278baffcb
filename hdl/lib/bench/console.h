// Finds out why the RTL stopped the simulation. Verilator tells that only by printing it, so this stands in for stdout,
// passes everything on, and reads the lines that matter:
//
//   [0] %Error: port.sv:141: Assertion failed in TOP.dut.u_port: MESSAGE     an assertion, $error or $fatal; and then
//   %Error: lib/port.sv:141: Verilog $stop                                   which $stop prints alone
//   - lib/port.sv:141: Verilog $finish
#pragma once

#include <cstdio>
#include <string>

class Console {
 public:
  Console() : real_(stdout) { stdout = fopencookie(this, "w", {nullptr, Write, nullptr, nullptr}); }
  Console(const Console&) = delete;

  ~Console() {
    std::fclose(stdout);
    stdout = real_;
  }

  // The first reason since the last call, on one line.
  std::string TakeReason() {
    std::fflush(stdout);
    const std::string reason = reason_.empty() ? "the RTL stopped the simulation" : reason_;
    reason_.clear();
    message_.clear();
    asserted_ = false;
    return reason;
  }

 private:
  static constexpr size_t kMaxLine = 1000;

  static ssize_t Write(void* cookie, const char* text, size_t size) {
    Console& console = *static_cast<Console*>(cookie);
    for (size_t i = 0; i < size; ++i) console.Put(text[i]);
    return std::fwrite(text, 1, size, console.real_);
  }

  void Put(char letter) {
    if (letter == '\n') {
      if (reason_.empty()) ReadLine();
      line_.clear();
    } else if (line_.size() < kMaxLine) {
      line_ += letter >= ' ' && letter <= '~' ? letter : '?';
    }
  }

  void ReadLine() {
    if (const size_t at = line_.find(": Assertion failed in "); at != std::string::npos) {
      const size_t colon = line_.find(": ", at + 1);
      message_ = colon == std::string::npos ? "" : line_.substr(colon);
      if (message_ == ": 'assert' failed.") message_.clear();
      message_.erase(message_.find_last_not_of(".: ") + 1);
      asserted_ = true;
    } else if (const std::string place = Between("%Error: ", ": Verilog $stop"); !place.empty()) {
      reason_ = asserted_ ? "an assertion failed at " + place + message_ : "the RTL called $stop at " + place;
    } else if (const std::string place = Between("- ", ": Verilog $finish"); !place.empty()) {
      reason_ = "the RTL called $finish at " + place;
    }
  }

  std::string Between(const std::string& before, const std::string& after) const {
    const size_t end = line_.rfind(after), start = line_.rfind(before, end);
    if (end == std::string::npos || start == std::string::npos) return "";
    return line_.substr(start + before.size(), end - start - before.size());
  }

  FILE* const real_;
  std::string line_, message_, reason_;
  bool asserted_ = false;
};
