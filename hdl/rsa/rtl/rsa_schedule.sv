// The products of an exponentiation with fixed windows of four bits. The exponent only chooses a factor.
//
// Latency: the outputs describe the next product 1 cycle after `next_i`.
// Back-pressure: none; it stays at a product until `next_i`.
module rsa_schedule
  import rsa_pkg::*;
#(
    parameter  int Digits    = 32,             // of the exponent, four bits each
    localparam int IndexBits = $clog2(Digits)
) (
    input  logic                 clk_i,
    input  logic                 run_i,          // a level; low goes back to the first product
    input  logic                 next_i,         // a pulse, in the last cycle of a product
    output logic [IndexBits-1:0] digit_index_o,  // counts down from the top digit
    input  logic [          3:0] digit_i,        // the digit at `digit_index_o`; read with `next_i`
    output logic                 restart_o,      // this product takes 1, and not the last result
    output slot_t                factor_o,       // the slot that this product multiplies by
    output slot_t                store_o,        // where the last product's result goes
    output logic                 squaring_o,     // a level: this product is a squaring
    output logic                 done_o          // a level, until `run_i` falls
);

  typedef enum logic [3:0] {
    Flush,     // clears the ring
    RSquared,
    Powers,    // 1 to 15
    One,
    Square,
    Multiply,
    Leave,     // the Montgomery domain
    Drain,
    Done
  } phase_e;

  phase_e phase_q;
  logic [3:0] count_q;

  assign squaring_o = phase_q == Square;
  assign done_o = phase_q == Done;

  always_ff @(posedge clk_i) begin
    if (!run_i) begin
      phase_q <= Flush;
      restart_o <= 1'b1;
      factor_o <= SlotRCubed;
      store_o <= SlotPower;
      digit_index_o <= IndexBits'(Digits - 1);
    end else if (next_i) begin
      count_q <= count_q + 1'b1;
      restart_o <= 1'b0;
      factor_o <= SlotPower;
      store_o <= SlotPower;
      unique case (phase_q)
        Flush: {phase_q, restart_o, factor_o} <= {RSquared, 1'b1, SlotRCubed};
        RSquared: {phase_q, count_q, factor_o} <= {Powers, 4'd1, SlotBase};
        Powers: begin
          store_o  <= slot_t'(count_q);
          factor_o <= slot_t'(1);
          if (count_q == 4'd15) {phase_q, restart_o, factor_o} <= {One, 1'b1, SlotRSquared};
        end
        One: {phase_q, store_o, factor_o} <= {Multiply, slot_t'(0), slot_t'(digit_i)};
        Square: if (count_q == 4'd3) {phase_q, factor_o} <= {Multiply, slot_t'(digit_i)};
        Multiply: begin
          {phase_q, count_q} <= {Square, 4'd0};
          digit_index_o <= digit_index_o - 1'b1;
          if (digit_index_o == '0) {phase_q, factor_o} <= {Leave, SlotUnit};
        end
        Leave: phase_q <= Drain;
        default: phase_q <= Done;
      endcase
    end
  end

endmodule
