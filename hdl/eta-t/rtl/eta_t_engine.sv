// A whole core for GF(3^97): a wide multiplier, with sums and cubes between its products, under a program whose
// every cycle is planned. See docs/engine.md.
//
// Latency: set by the program, and the same for all data.
// Back-pressure: one packet at a time. The program waits while either stream stalls a transfer.
module eta_t_engine
  import engine_pkg::*, gf3_pkg::*;
#(
    parameter int Digit      = 10,  // trits that the multiplier takes in a cycle
    parameter int Operations = 1    // how many the firmware describes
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
    output logic [ 1:0] activity_o,       // from bit 0: a product, a cubing
    output logic [ 1:0] activity_start_o  // a pulse as each activity starts
);

  instruction_t instruction;
  trits_t field;
  element_t result;
  logic [math_pkg::ceil_div(Degree, Digit)-1:0] multiplying_q;
  logic [31:0] unused_key_word;
  logic key_valid, send, unused_key_start;

  assign activity_start_o = {instruction.opcode == Cube, instruction.opcode == Multiply};
  assign activity_o = {activity_start_o[1], multiplying_q[0]};

  always_ff @(posedge clk_i) multiplying_q <= activity_start_o[0] ? '1 : multiplying_q >> 1;

  engine_control #(
      .Bits      ($bits(field)),
      .Operations(Operations)
  ) u_control (
      .*,
      .key_start_o  (unused_key_start),
      .key_valid_o  (key_valid),
      .key_word_o   (unused_key_word),
      .key_next_i   (key_valid),
      .instruction_o(instruction),
      .field_o      (field),
      .send_i       (send),
      .field_i      (to_trits(result)),
      .refuse_i     (1'b0)
  );

  eta_t_datapath #(
      .Digit(Digit)
  ) u_datapath (
      .clk_i,
      .instruction_i(instruction),
      .field_i      (from_trits(field)),
      .result_o     (result),
      .send_o       (send)
  );

endmodule
