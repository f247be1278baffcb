// Masters for Wishbone, for a memory's port and for streams; and the choice among all the kinds.
#pragma once

#include <memory>
#include <tuple>

#include "amba.h"
#include "bus.h"

// Revision B4, one transfer at a time. A classic one holds STB until it is answered; a pipelined one, while STALL is high.
class Wishbone : public Bus {
 public:
  Wishbone(Pins& pins, const BusSetup& s)
      : Bus(pins, s), cycle_(s["cyc"]), strobe_(s["stb"]), write_(s["we"]), address_(s["adr"]), wdata_(s["dat_i"]),
        rdata_(s["dat_o"]), ack_(s["ack"]), error_(s["err"]), retry_(s["rty"]), stall_(s["stall"]),
        select_(s["sel"]), pipelined_(s.option || stall_) {}

  void Drive() override {
    const bool rests = std::exchange(backing_off_, false) || after_reset;
    if (phase_ == kIdle && !rests && !queue.empty() && Starts(Front())) phase_ = kAsking;
    const bool asking = phase_ == kAsking;
    pins_.Set(cycle_, phase_ != kIdle);
    pins_.Set(strobe_, asking);
    SetOrScramble(write_, phase_ != kIdle, Front().write);
    SetOrScramble(select_, phase_ != kIdle, true);
    // Until the answer, since many a pipelined core picks what it reads by the address of that very cycle.
    PutOrScramble(address_, phase_ != kIdle, BitsOf(Front().address));
    PutOrScramble(wdata_, asking && Front().write, Front().data);
  }

  void Observe() override {
    if (phase_ == kAsking && pipelined_ && !pins_.IsHigh(stall_)) phase_ = kWaiting;
    if (phase_ != (pipelined_ ? kWaiting : kAsking)) {
      // A classic core may hold ACK high for good. A pipelined one's are counted.
      if (!pipelined_ || !pins_.IsHigh(ack_)) return;
      throw BusFault("ACK rose before the core had taken a request for it to answer");
    }
    if (pins_.IsHigh(error_)) throw BusFault("the core answered with ERR");
    if (pins_.IsHigh(ack_)) {
      if (pins_.IsHigh(retry_)) throw BusFault("the core answered with both ACK and RTY");
      End(rdata_);
      phase_ = kIdle;
    } else if (pins_.IsHigh(retry_)) {
      backing_off_ = true;
      phase_ = kIdle;
    }
  }

 private:
  enum Phase { kIdle, kAsking, kWaiting };

  const Pin cycle_, strobe_, write_, address_, wdata_, rdata_, ack_, error_, retry_, stall_, select_;
  const bool pipelined_;
  Phase phase_ = kIdle;
  bool backing_off_ = false;
};

// An access in each cycle, or in each in which `ready` is high. A read's data come `latency` cycles after that.
// Between accesses the address stays as it was.
class Memory : public Bus {
 public:
  Memory(Pins& pins, const BusSetup& s)
      : Bus(pins, s), enable_(s["enable"]), write_(s["write"]), read_(s["read"]), strobe_(s["strobe"]),
        address_(s["address"]), wdata_(s["write_data"]), rdata_(s["read_data"]), ready_(s["ready"]),
        latency_(s.option) {}

  void Drive() override {
    const size_t next = due_.size();
    if (!asking_ && next < queue.size()) asking_ = Starts(queue[next]);
    const bool writing = asking_ && queue[next].write;
    pins_.Set(enable_, asking_);
    pins_.Set(write_, writing);
    pins_.Set(strobe_, writing);
    pins_.Set(read_, asking_ && !writing);
    if (asking_) pins_.Put(address_, BitsOf(queue[next].address));
    if (writing) {
      pins_.Put(wdata_, queue[next].data);
    } else if (enable_ || write_ || strobe_) {
      pins_.Scramble(wdata_);
    }
  }

  void Observe() override {
    const uint64_t now = pins_.rig.cycle;
    if (asking_ && pins_.IsHigh(ready_, true)) {
      due_.push_back(now + (queue[due_.size()].write ? 0 : latency_));
      asking_ = false;
    }
    if (!due_.empty() && due_.front() == now) {
      due_.pop_front();
      End(rdata_);
    }
  }

 private:
  const Pin enable_, write_, read_, strobe_, address_, wdata_, rdata_, ready_;
  const uint64_t latency_;
  bool asking_ = false;
  std::deque<uint64_t> due_;  // the cycle in which each access that is under way ends
};

// A word moves in a cycle in which `valid` is high, and `ready` too if there is one.
class Stream : public Bus {
 public:
  Stream(Pins& pins, const BusSetup& s)
      : Bus(pins, s), valid_(s["valid"]), ready_(s["ready"]), data_(s["data"]), last_(s["last"]), keep_(s["keep"]) {}

  bool IsStream() const override { return true; }

 protected:
  const Pin valid_, ready_, data_, last_, keep_;
};

class InwardStream : public Stream {
 public:
  using Stream::Stream;

  void Drive() override {
    if (!offering_ && !queue.empty()) offering_ = Starts(Front());
    pins_.Set(valid_, offering_);
    PutOrScramble(data_, offering_, Front().data);
    PutOrScramble(last_, offering_, {Front().last == kHigh});
    if (Front().keep.empty()) {
      pins_.Set(keep_, true);
    } else {
      pins_.Put(keep_, Front().keep);
    }
  }

  void Observe() override {
    if (!offering_ || !pins_.IsHigh(ready_, true)) return;
    offering_ = false;
    End(data_);
  }

 private:
  bool offering_ = false;
};

// Without `ready` the core cannot be held back, so its words are kept until a step reads them.
class OutwardStream : public Stream {
 public:
  using Stream::Stream;

  void Drive() override { pins_.Set(ready_, accepts_ = !ready_ || (!queue.empty() && Answers())); }

  void Observe() override {
    const std::optional<Word> held = std::exchange(held_, std::nullopt);
    if (pins_.IsHigh(valid_)) held_ = Word{pins_.Get(data_), pins_.IsHigh(last_), Kept()};
    if (held && held != held_) throw BusFault("the core withdrew or changed a word of " + data_.name + " before it was taken");
    if (held_ && accepts_) arrived_.push_back(*std::exchange(held_, std::nullopt));
    if (arrived_.size() > kMaxSurplus) throw BusFault("the core gives words on " + data_.name + " that no step reads");
    if (arrived_.empty() || queue.empty()) return;
    const auto [data, is_last, kept] = arrived_.front();
    if (Front().last != kEither && is_last != (Front().last == kHigh)) {
      throw BusFault(last_.name + (is_last ? " rose before the last word" : " did not rise with the last word"));
    }
    for (size_t i = 0; i < kept.size(); ++i) {
      if (WordOf(Front().keep, i) & ~kept[i]) throw BusFault(keep_.name + " was low for a byte of the result");
    }
    taken.push_back(data);
    arrived_.pop_front();
    queue.pop_front();
    moved = true;
  }

  bool HasSurplus() const override { return held_ || !arrived_.empty(); }

 private:
  using Word = std::tuple<Bits, bool, Bits>;  // with its `last` and its `keep`

  static constexpr size_t kMaxSurplus = 1 << 20;

  Bits Kept() {
    Bits kept = pins_.Get(keep_);
    for (uint32_t& word : kept) word = keep_.inverted ? ~word : word;
    return kept;
  }

  bool accepts_ = false;
  std::optional<Word> held_;  // offered and not taken
  std::deque<Word> arrived_;
};

inline std::unique_ptr<Bus> MakeBus(const std::string& kind, Pins& pins, const BusSetup& setup) {
  if (kind == "axi4-lite") return std::make_unique<AxiLite>(pins, setup);
  if (kind == "apb") return std::make_unique<Apb>(pins, setup);
  if (kind == "ahb-lite") return std::make_unique<AhbLite>(pins, setup);
  if (kind == "wishbone") return std::make_unique<Wishbone>(pins, setup);
  if (kind == "memory") return std::make_unique<Memory>(pins, setup);
  if (setup["data"].is_output) return std::make_unique<OutwardStream>(pins, setup);
  return std::make_unique<InwardStream>(pins, setup);
}
