// A whole core for arithmetic modulo an odd number of up to `Bits` bits: a pipelined Montgomery multiplier and
// a full-width adder, under a program whose every cycle is planned. Its firmware starts with the modulus and
// the inverse of that.
//
// Latency: set by the program, and the same for all data.
// Back-pressure: one packet at a time. The program waits while either stream stalls a transfer.
module montgomery_engine
  import engine_pkg::*;
#(
    parameter int Bits  = 32,
    parameter int Limbs = 3    // of 17 bits each; the bits beyond `Bits` hold the sign, and sums that are not reduced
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
    output logic [ 1:0] activity_o,       // from bit 0: a product, a sum
    output logic [ 1:0] activity_start_o  // a pulse as each activity starts
);

  localparam int Width = 17 * Limbs;

  instruction_t instruction;
  logic [Width-1:0] modulus, inverse, sum;
  logic [Bits-1:0] field;
  logic [31:0] key_word;
  logic [Limbs-1:0] multiplying_q;
  logic key_start, key_for_modulus, key_for_inverse, key_for_program, send, refuse, unused_sum;

  assign unused_sum = ^sum;
  assign activity_start_o = {instruction.opcode inside {Add, Subtract}, instruction.opcode == Multiply};
  assign activity_o = {activity_start_o[1], multiplying_q[0]};

  always_ff @(posedge clk_i) multiplying_q <= activity_start_o[0] ? '1 : multiplying_q >> 1;

  engine_control #(
      .Bits         (Bits),
      .DatapathWords(2 * stream_pkg::words(Width))
  ) u_control (
      .*,
      .key_start_o  (key_start),
      .key_valid_o  (key_for_modulus),
      .key_word_o   (key_word),
      .key_next_i   (key_for_program),
      .instruction_o(instruction),
      .field_o      (field),
      .send_i       (send),
      .field_i      (sum[Bits-1:0]),
      .refuse_i     (refuse)
  );

  key_register #(
      .Width(Width)
  ) u_modulus (
      .clk_i,
      .key_start_i(key_start),
      .key_valid_i(key_for_modulus),
      .key_word_i (key_word),
      .key_next_o (key_for_inverse),
      .value_o    (modulus)
  );

  key_register #(
      .Width(Width)
  ) u_inverse (
      .clk_i,
      .key_start_i(key_start),
      .key_valid_i(key_for_inverse),
      .key_word_i (key_word),
      .key_next_o (key_for_program),
      .value_o    (inverse)
  );

  montgomery_datapath #(
      .Limbs(Limbs)
  ) u_datapath (
      .clk_i,
      .modulus_i    (modulus),
      .inverse_i    (inverse),
      .instruction_i(instruction),
      .field_i      (Width'(field)),
      .sum_o        (sum),
      .send_o       (send),
      .refuse_o     (refuse)
  );

`ifndef SYNTHESIS
  if (Bits > Width) begin : gen_bad_limbs
    $error("%0d limbs of 17 bits cannot hold %0d bits. Raise Limbs.", Limbs, Bits);
  end
`endif

endmodule
