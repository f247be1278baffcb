// What the masters of all buses share: a queue of words to move, and the stalls. Each moves them in order.
#pragma once

#include <deque>
#include <map>
#include <stdexcept>

#include "pins.h"

// The core broke the bus's rules, or answered with an error.
struct BusFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct BusSetup {
  std::map<std::string, Pin> pins;  // by the signals' names in pkbench_core/records/buses.py
  bool gaps = true;
  uint64_t option = 0;  // a memory's latency; for Wishbone, whether it is pipelined
  uint32_t seed = 0;

  Pin operator[](const std::string& signal) const { return pins.count(signal) ? pins.at(signal) : Pin{}; }
};

class Bus {
 public:
  enum Last { kLow, kHigh, kEither };

  struct Transfer {
    bool write = false;
    uint64_t address = 0;
    Bits data;
    Last last = kEither;
    Bits keep;  // The bytes that count. If it is empty, all do in a write, and none need in a read.
    bool is_first = true;  // of its step
  };

  Bus(Pins& pins, const BusSetup& setup)
      : pins_(pins), gaps_(setup.gaps), starts_(setup.seed, 256), answers_(setup.seed + 1, 64) {}
  virtual ~Bus() = default;

  // Sets the inputs for a cycle.
  virtual void Drive() = 0;
  // Returns whether an input has had to follow an output, so that the core must settle again.
  virtual bool Follow() { return false; }
  // Looks at the outputs, just before the clock rises.
  virtual void Observe() = 0;
  // Whether it holds a word for which no step has asked.
  virtual bool HasSurplus() const { return false; }
  // If so, a cycle in which no word moves is the core's time, and not the bus's.
  virtual bool IsStream() const { return false; }

  std::deque<Transfer> queue;  // those that have not ended
  std::vector<Bits> taken;     // by the reads that have ended
  bool stalls = false;         // Whether it leaves random gaps.
  bool prompt = false;         // If so it takes each response at once, since the next step may be waiting for a pulse.
  bool after_reset = false;    // This is the first cycle without the reset.
  bool stalled = false, moved = false;  // in this cycle

 protected:
  // Whether to begin this transfer, or a part of it, now.
  bool Starts(const Transfer& transfer) { return Unstalled(starts_, gaps_ || transfer.is_first); }
  bool Answers() { return Unstalled(answers_, MayAnswerLate()); }
  bool MayAnswerLate() const { return stalls && gaps_ && !(prompt && queue.size() == 1); }

  // Of the oldest transfer.
  void End(const Pin& read_data) {
    if (!queue.front().write) taken.push_back(pins_.Get(read_data));
    queue.pop_front();
    moved = true;
  }

  void PutOrScramble(const Pin& pin, bool valid, const Bits& value) {
    if (valid) {
      pins_.Put(pin, value);
    } else {
      pins_.Scramble(pin);
    }
  }

  void SetOrScramble(const Pin& pin, bool valid, bool level) {
    if (valid) {
      pins_.Set(pin, level);
    } else {
      pins_.Scramble(pin);
    }
  }

  // The oldest, or one that stands for none.
  const Transfer& Front() const { return queue.empty() ? none_ : queue.front(); }

  Pins& pins_;

 private:
  bool Unstalled(Staller& staller, bool may_stall) {
    const bool willing = !stalls || !may_stall || staller.Willing();
    stalled |= !willing;
    return willing;
  }

  const Transfer none_;
  const bool gaps_;
  Staller starts_, answers_;
};
