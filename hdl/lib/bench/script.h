// The stimulus of a core with ports of its own, as pkbench_core/bench/host/script.py writes it. Numbers are hexadecimal.
//
// It begins with INPUT_BITS OUTPUT_BITS, and these lines. Ports, buses and steps are numbered in their order.
//   port NAME IS_OUTPUT OFFSET WIDTH
//   rest PORT VALUE                                      an input's value until it is set; otherwise 0
//   reset PORT VALUE                                     its value during the reset
//   bus KIND GAPS OPTION COUNT (SIGNAL PORT INVERTED)...
//   step TEXT                                            what to call it in a message
//   run
// Each further line is a packet, which is a key or an operation:  WAIT STALLS lane lane
// WAIT holds it back until the earlier ones have ended. The second lane runs after a refusal.
//   lane       instruction... end
//   condition  SOURCE MASK VALUE EQUAL                   of port SOURCE - 1; or with 0, of the word that was polled
// An instruction is one of:
//   set PORT VALUE                                       takes no time
//   idle PHASE CYCLES
//   get STEP PORT
//   until STEP condition condition                       the second is the refusal
//   put STEP BUS ADDRESS STRIDE LAST KEEP COUNT WORD...  LAST and KEEP are those of the last word
//   take STEP BUS ADDRESS STRIDE LAST KEEP COUNT EARLIER  EARLIER is the KEEP of the other words; 0 asks for nothing
//   poll STEP BUS ADDRESS STRIDE condition condition
//   fork COUNT lane...
// A reply has STEP COUNT WORD... for each get and take, every word padded to 32 bits; and then 1 if refused, or else 0.
// Its flags are the phases. In place of its starts, that of waiting has the cycles of the longest failed poll.
#pragma once

#include <istream>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "bits.h"

enum Phase { kWriting, kWaiting, kReading };

struct Condition {
  size_t source = 0;
  Bits mask, value;
  bool equal = false;

  bool Holds(const Bits& word) const {
    for (size_t i = 0; i < mask.size(); ++i) {
      if ((WordOf(word, i) & mask[i]) != WordOf(value, i)) return !equal;
    }
    return equal;
  }
};

inline std::istream& operator>>(std::istream& in, Condition& condition) {
  in >> condition.source;
  condition.mask = ReadHex(in);
  condition.value = ReadHex(in);
  return in >> condition.equal;
}

struct Instruction;

struct Lane {
  std::vector<Instruction> instructions;
  size_t at = 0;
  bool begun = false;  // the instruction at that place
  uint64_t since = 0;  // the cycle in which it began
};

struct Instruction {
  enum Kind { kSet, kIdle, kGet, kUntil, kPut, kTake, kPoll, kFork };

  Kind kind = kSet;
  size_t step = 0, target = 0;  // a port or a bus
  uint64_t address = 0, stride = 0, count = 0;
  int phase = kWaiting, last = 0;
  Bits keep, earlier_keep;
  std::vector<Bits> words;
  Condition awaited, refusal;
  bool flagged = false;  // During this poll, the port that means a refusal has been high.
  std::vector<Lane> lanes;

  bool LooksAtAPort() const { return kind == kGet || kind == kUntil; }
  bool UsesABus() const { return kind == kPut || kind == kTake || kind == kPoll; }
};

inline Lane ReadLane(std::istream& in) {
  using I = Instruction;
  Lane lane;
  for (std::string name; in >> name && name != "end";) {
    I& i = lane.instructions.emplace_back();
    if (name == "set") {
      in >> i.target;
      i.words = {ReadHex(in)};
    } else if (name == "idle") {
      i.kind = I::kIdle;
      in >> i.phase >> i.count;
    } else if (name == "get") {
      i.kind = I::kGet;
      in >> i.step >> i.target;
    } else if (name == "until") {
      i.kind = I::kUntil;
      in >> i.step >> i.awaited >> i.refusal;
    } else if (name == "fork") {
      i.kind = I::kFork;
      for (in >> i.count; in && i.lanes.size() < i.count;) i.lanes.push_back(ReadLane(in));
    } else {
      i.kind = name == "put" ? I::kPut : name == "take" ? I::kTake : I::kPoll;
      in >> i.step >> i.target >> i.address >> i.stride;
      if (i.kind == I::kPoll) {
        in >> i.awaited >> i.refusal;
        continue;
      }
      in >> i.last;
      i.keep = ReadHex(in);
      in >> i.count;
      if (i.kind == I::kTake) i.earlier_keep = ReadHex(in);
      while (in && i.kind == I::kPut && i.words.size() < i.count) i.words.push_back(ReadHex(in));
    }
  }
  if (!in) throw std::runtime_error("the stimulus is damaged");
  return lane;
}

struct Packet {
  bool wait = false, stalls = false;
  Lane steps, after_refusal;
};

inline std::optional<Packet> ReadPacket(std::istream& in) {
  Packet packet;
  if (!(in >> packet.wait >> packet.stalls)) return std::nullopt;
  packet.steps = ReadLane(in);
  packet.after_refusal = ReadLane(in);
  return packet;
}
