// Masters for Arm's AXI4-Lite (IHI 0022), APB (IHI 0024) and AHB-Lite (IHI 0033). Every transfer is one whole word.
// Where a specification gives a signal no meaning, it carries noise.
#pragma once

#include "bus.h"

// One transaction at a time, as a processor makes them: the next begins after the response.
class AxiLite : public Bus {
 public:
  AxiLite(Pins& pins, const BusSetup& s)
      : Bus(pins, s), aw_{s["awvalid"], s["awready"]}, w_{s["wvalid"], s["wready"]}, ar_{s["arvalid"], s["arready"]},
        b_{"BVALID", s["bvalid"], s["bready"], s["bresp"], {}},
        r_{"RVALID", s["rvalid"], s["rready"], s["rresp"], s["rdata"]}, awaddr_(s["awaddr"]), araddr_(s["araddr"]),
        wdata_(s["wdata"]), wstrb_(s["wstrb"]) {}

  void Drive() override {
    const bool writing = !queue.empty() && Front().write, reading = !queue.empty() && !Front().write;
    // Under stalls the address and the data come in either order. Neither waits for the other to be taken.
    Offer(aw_, writing);
    Offer(w_, writing);
    Offer(ar_, reading);
    PutOrScramble(awaddr_, aw_.offered, BitsOf(Front().address));
    PutOrScramble(araddr_, ar_.offered, BitsOf(Front().address));
    PutOrScramble(wdata_, w_.offered, Front().data);
    SetOrScramble(wstrb_, w_.offered, true);
    Accept(b_, writing);
    Accept(r_, reading);
  }

  void Observe() override {
    const bool written = Responds(b_, aw_.done && w_.done), read = Responds(r_, ar_.done);
    for (Request* request : {&aw_, &w_, &ar_}) {
      if (request->offered && pins_.IsHigh(request->ready)) *request = {request->valid, request->ready, false, true};
      if (written || read) request->done = false;
    }
    if (written || read) End(r_.data);
  }

 private:
  struct Request {
    Pin valid, ready;
    bool offered = false, done = false;
  };

  struct Response {
    const char* name;
    Pin valid, ready, status, data;
    bool accepts = false;
    uint64_t count = 0;             // of those that were taken
    std::optional<Bits> held = {};  // what was offered and not taken
  };

  void Offer(Request& request, bool wanted) {
    if (wanted && !request.offered && !request.done && !after_reset) request.offered = Starts(Front());
    pins_.Set(request.valid, request.offered);
  }

  // A master may wait for VALID before it raises READY, so under stalls this one does for every third response.
  void Accept(Response& response, bool wanted) {
    const bool awaits_valid = MayAnswerLate() && response.count % 3 == 0 && !response.held;
    pins_.Set(response.ready, response.accepts = wanted && !awaits_valid && Answers());
  }

  bool Responds(Response& response, bool is_due) {
    const std::optional<Bits> held = std::exchange(response.held, std::nullopt);
    const std::string name = response.name;
    if (!pins_.IsHigh(response.valid)) {
      if (held) throw BusFault(name + " fell before the response was taken");
      return false;
    }
    if (!is_due) throw BusFault(name + " rose before the core had taken a request for it to answer");
    if (const uint32_t status = pins_.Number(response.status)) {
      throw BusFault(std::string("the core answered ") + (status == 1 ? "EXOKAY" : status == 2 ? "SLVERR" : "DECERR"));
    }
    const Bits data = pins_.Get(response.data);
    if (held && data != *held) throw BusFault("RDATA changed before it was taken");
    if (!response.accepts) response.held = data;
    response.count += response.accepts;
    return response.accepts;
  }

  Request aw_, w_, ar_;
  Response b_, r_;
  const Pin awaddr_, araddr_, wdata_, wstrb_;
};

// A cycle of setup, and then cycles of access until PREADY.
class Apb : public Bus {
 public:
  Apb(Pins& pins, const BusSetup& s)
      : Bus(pins, s), select_(s["psel"]), enable_(s["penable"]), write_(s["pwrite"]), address_(s["paddr"]),
        wdata_(s["pwdata"]), strobe_(s["pstrb"]), rdata_(s["prdata"]), ready_(s["pready"]), error_(s["pslverr"]) {}

  void Drive() override {
    if (phase_ == kIdle && !queue.empty() && Starts(Front())) phase_ = kSetup;
    const bool selected = phase_ != kIdle, writing = selected && Front().write;
    pins_.Set(select_, selected);
    pins_.Set(enable_, phase_ == kAccess);
    SetOrScramble(write_, selected, writing);
    SetOrScramble(strobe_, selected, writing);
    PutOrScramble(address_, selected, BitsOf(Front().address));
    PutOrScramble(wdata_, writing, Front().data);
  }

  void Observe() override {
    if (phase_ == kSetup) {
      phase_ = kAccess;
    } else if (phase_ == kAccess && pins_.IsHigh(ready_, true)) {
      if (pins_.IsHigh(error_)) throw BusFault("the core answered with PSLVERR");
      End(rdata_);
      phase_ = kIdle;
    }
  }

 private:
  enum Phase { kIdle, kSetup, kAccess };

  const Pin select_, enable_, write_, address_, wdata_, strobe_, rdata_, ready_, error_;
  Phase phase_ = kIdle;
};

// Single transfers, each with its address phase in the data phase of the one before. HREADY is the core's own HREADYOUT
// after any address phase that selected it, even an idle one, and otherwise high.
class AhbLite : public Bus {
 public:
  AhbLite(Pins& pins, const BusSetup& s)
      : Bus(pins, s), select_(s["hsel"]), address_(s["haddr"]), trans_(s["htrans"]), write_(s["hwrite"]),
        wdata_(s["hwdata"]), rdata_(s["hrdata"]), ready_in_(s["hready"]), ready_out_(s["hreadyout"]),
        error_(s["hresp"]), was_selected_(!select_) {
    while (size_t{8} << size_ < wdata_.width) ++size_;
    pins.Put(s["hsize"], {size_});
    pins.Put(s["hprot"], {kPrivilegedData});
    pins.Set(s["hwstrb"], true);
    pins.Set(ready_in_, ready_);
  }

  void Drive() override {
    const size_t next = in_data_phase_;
    if (!addressing_ && next < queue.size()) addressing_ = Starts(queue[next]);
    pins_.Set(select_, Selects());
    pins_.Put(trans_, {addressing_ ? kNonSequential : kIdle});
    if (addressing_) {
      pins_.Put(address_, BitsOf(queue[next].address));
      pins_.Set(write_, queue[next].write);
    } else {
      pins_.Scramble(address_, size_);  // Even an idle transfer's address is aligned.
      pins_.Scramble(write_);
    }
    PutOrScramble(wdata_, in_data_phase_ && Front().write, Front().data);
  }

  bool Follow() override {
    const bool ready = !was_selected_ || pins_.IsHigh(ready_out_, true);
    pins_.Set(ready_in_, ready);
    return std::exchange(ready_, ready) != ready && ready_in_;
  }

  void Observe() override {
    if (was_selected_ && pins_.IsHigh(error_)) throw BusFault("the core answered with an error on HRESP");
    if (!ready_) return;
    was_selected_ = Selects();
    if (in_data_phase_) End(rdata_);
    in_data_phase_ = std::exchange(addressing_, false);
  }

 private:
  static constexpr uint32_t kIdle = 0, kNonSequential = 2, kPrivilegedData = 3;

  bool Selects() const { return addressing_ || in_data_phase_ || !select_; }

  const Pin select_, address_, trans_, write_, wdata_, rdata_, ready_in_, ready_out_, error_;
  uint32_t size_ = 0;
  bool was_selected_, addressing_ = false, in_data_phase_ = false, ready_ = true;
};
