// Modular exponentiation in constant time, on a ring of multiplier stages.
// The key is the exponent, and then R^3, R^2, 1 and the modulus: each a limb a word, in 2^IndexBits words.
//
// Latency: 5 Bits / 4 + 16 products of 36 `Stages` cycles each, whatever the data. The base enters and the power
// leaves at about a bit a cycle.
// Back-pressure: one packet at a time. `in_ready_o` is low while a word of the base is shifted in, and until the
// reply has left; a stalled reply just waits.
module rsa_fast
  import rsa_pkg::*;
#(
    parameter int Bits   = 256,  // of the modulus: a multiple of 32
    parameter int Stages = 3     // of the ring; a number has 6 x Stages limbs of 18 bits
) (
    input  logic        clk_i,
    input  logic        rst_i,
    // The streams of packets: see docs/interface.md.
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  logic [31:0] in_data_i,
    input  logic        in_last_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [31:0] out_data_o,
    output logic        out_last_o,
    output logic [ 1:0] activity_o,       // from bit 0: a squaring, another product
    output logic [ 1:0] activity_start_o  // a pulse as each activity starts
);

  localparam int Words = Bits / 32;
  localparam int WordBits = $clog2(Words);
  localparam int IndexBits = $clog2(6 * Stages);

  typedef struct packed {
    slot_t                slot;
    logic [IndexBits-1:0] index;
  } addr_t;

  logic run, setup, word_valid, word_ready, result_valid, result_ready;
  logic base_ready, base_valid, power_ready, ring_valid, last, restart, squaring, computed, is_modulus;
  logic [31:0] word, result;
  logic [IndexBits-1:0] index, y_index, power_index_q;
  logic [WordBits+2:0] digit_index;
  logic [WordBits-1:0] word_index_q;
  logic [3:0] digit;
  limb_t base_limb, ring_limb, modulus_limb, y_limb, write_limb_q;
  slot_t factor, store;
  addr_t fill_q, write_addr_q;
  // The phases. The first is a request's base or a key's exponent; each bit stays set once its phase has begun.
  logic received_q, computing_q, sending_q, done_q;
  logic write_q, zero_q, started_q, word_moves, filling, turning;

  assign word_moves = received_q ? result_valid && result_ready : word_valid && word_ready;
  assign word_ready = setup || base_ready;
  assign filling = setup ? received_q && word_valid : base_valid && !computing_q;
  assign turning = computing_q && !computed;
  assign activity_o = {turning && !squaring, squaring};
  assign activity_start_o = started_q ? activity_o : '0;

  always_ff @(posedge clk_i) begin
    if (word_moves) word_index_q <= word_index_q == WordBits'(Words - 1) ? '0 : word_index_q + 1'b1;
    if (word_moves && word_index_q == WordBits'(Words - 1)) {received_q, done_q} <= {1'b1, received_q};
    if (filling) fill_q <= fill_q + 1'b1;
    if (filling && fill_q == {SlotModulus, IndexBits'('1)}) done_q <= 1'b1;
    if (filling && fill_q == {SlotBase, IndexBits'(6 * Stages - 1)}) computing_q <= 1'b1;
    sending_q <= computed;
    if (sending_q && power_ready) power_index_q <= power_index_q + 1'b1;
    // Only a modulus with a square factor can lead to this multiple of it.
    if (last) zero_q <= is_modulus;
    started_q <= last || !computing_q;

    write_q <= filling || ring_valid;
    write_addr_q <= computing_q ? {store, index} : fill_q;
    write_limb_q <= computing_q ? ring_limb : setup ? word[17:0] : base_limb;

    if (!run) begin
      {received_q, computing_q, sending_q, done_q, write_q} <= '0;
      word_index_q <= '0;
      power_index_q <= '0;
      fill_q <= {setup ? SlotRCubed : SlotBase, IndexBits'(0)};
    end
  end

  word_port #(
      .SetupWords(Words + (4 << IndexBits))
  ) u_port (
      .*,
      .operation_i    (7'd1),
      .request_words_i(12'(Words)),
      .run_o          (run),
      .setup_o        (setup),
      .word_valid_o   (word_valid),
      .word_ready_i   (word_ready),
      .word_o         (word),
      .result_valid_i (result_valid),
      .result_ready_o (result_ready),
      .result_i       (zero_q ? '0 : result),
      .done_i         (done_q),
      .refused_i      (1'b0)
  );

  // Zeros follow the base, to fill its slot.
  rsa_regroup #(
      .In (32),
      .Out(18)
  ) u_base (
      .clk_i,
      .run_i  (run && !setup),
      .valid_i(word_valid || received_q),
      .ready_o(base_ready),
      .data_i (received_q ? '0 : word),
      .valid_o(base_valid),
      .ready_i(!computing_q),
      .data_o (base_limb)
  );

  rsa_regroup #(
      .In (18),
      .Out(32)
  ) u_power (
      .clk_i,
      .run_i  (run),
      .valid_i(sending_q),
      .ready_o(power_ready),
      .data_i (y_limb),
      .valid_o(result_valid),
      .ready_i(result_ready),
      .data_o (result)
  );

  digit_ram #(
      .Words(Words)
  ) u_exponent (
      .clk_i,
      .write_i     (setup && word_valid && !received_q),
      .write_addr_i(word_index_q),
      .write_data_i(word),
      .index_i     (digit_index),
      .digit_o     (digit)
  );

  ram #(
      .Width(18),
      .Depth(32 << IndexBits)
  ) u_slots (
      .clk_i,
      .write_i     (write_q),
      .write_addr_i(write_addr_q),
      .write_data_i(write_limb_q),
      .read_addr_i ({factor, computed ? power_index_q : y_index}),
      .read_data_o (y_limb)
  );

  ram #(
      .Width(18),
      .Depth(1 << IndexBits)
  ) u_modulus (
      .clk_i,
      .write_i     (write_q && write_addr_q.slot == SlotModulus),
      .write_addr_i(write_addr_q.index),
      .write_data_i(write_limb_q),
      .read_addr_i (index),
      .read_data_o (modulus_limb)
  );

  rsa_schedule #(
      .Digits(8 * Words)
  ) u_schedule (
      .clk_i,
      .run_i        (computing_q),
      .next_i       (last),
      .digit_index_o(digit_index),
      .digit_i      (digit),
      .restart_o    (restart),
      .factor_o     (factor),
      .store_o      (store),
      .squaring_o   (squaring),
      .done_o       (computed)
  );

  rsa_ring #(
      .Stages(Stages)
  ) u_ring (
      .clk_i,
      .run_i         (turning),
      .restart_i     (restart),
      .last_o        (last),
      .index_o       (index),
      .modulus_i     (modulus_limb),
      .y_index_o     (y_index),
      .y_i           (y_limb),
      .result_valid_o(ring_valid),
      .result_o      (ring_limb),
      .is_modulus_o  (is_modulus)
  );

endmodule
