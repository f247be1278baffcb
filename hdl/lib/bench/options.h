// The test bench's command line; rig.h says what it means.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

struct Options {
  enum Start { kZeros, kOnes, kRandom };  // as Verilator's randReset numbers them

  std::string stimulus, replies;
  uint32_t seed = 0;
  uint64_t watchdog = 0;
  std::optional<std::pair<uint64_t, uint64_t>> recorded;
  Start start = kRandom;
  bool short_run = false;
  uint64_t packets = 0, cycles = 0;
  uint64_t state = 0, tap = 0;
  uint64_t stop = UINT64_MAX;
  std::optional<std::string> ports, expected;

  static std::optional<Options> Parse(int argc, char** argv) {
    if (argc < 5) return std::nullopt;
    Options options;
    options.stimulus = argv[1];
    options.replies = argv[2];
    std::vector<uint64_t> numbers;
    for (int i = 3; i < argc; ++i) {
      const bool understood = argv[i][0] == '+' ? options.Set(argv[i]) : ReadNumber(argv[i], numbers.emplace_back());
      if (!understood) return std::nullopt;
    }
    if (numbers.size() != 2 && numbers.size() != 4) return std::nullopt;
    options.seed = static_cast<uint32_t>(numbers[0]);
    options.watchdog = numbers[1];
    if (numbers.size() == 4) options.recorded = {numbers[2], numbers[3]};
    return options;
  }

 private:
  static bool ReadNumber(const std::string& text, uint64_t& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size();
  }

  bool Set(const std::string& argument) {
    const size_t split = argument.find('=') + 1;
    const std::string name = argument.substr(0, split), value = argument.substr(split);
    if (name == "+start=") {
      start = value == "zeros" ? kZeros : kOnes;
      return value == "zeros" || value == "ones";
    }
    if (name == "+packets=" || name == "+cycles=") {
      short_run = true;
      return ReadNumber(value, name == "+packets=" ? packets : cycles);
    }
    if (name == "+state=") return ReadNumber(value, state);
    if (name == "+tap=") return ReadNumber(value, tap);
    if (name == "+stop=") return ReadNumber(value, stop);
    if (name == "+ports=") ports = value;
    if (name == "+expect=") expected = value;
    return name == "+ports=" || name == "+expect=";
  }
};
