// Puts a combinational unit between two registers, and those on the streams, to measure it alone.
//
// Latency: 3 cycles from a request's last word to its reply's first.
// Back-pressure: as serial_port: one operation at a time.
module unit_port #(
    parameter int Operation   = 1,   // the header of a request: the operation's `number` in the manifest
    parameter int RequestBits = 32,  // every field but the last padded to whole words
    parameter int ResultBits  = 32   // likewise
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    // The streams of packets: see docs/interface.md.
    input  logic                   in_valid_i,
    output logic                   in_ready_o,
    input  logic [           31:0] in_data_i,
    input  logic                   in_last_i,
    output logic                   out_valid_o,
    input  logic                   out_ready_i,
    output logic [           31:0] out_data_o,
    output logic                   out_last_o,
    output logic [RequestBits-1:0] request_o,    // the first word in the low bits; from a register
    input  logic [ ResultBits-1:0] result_i      // a function of `request_o`, within the same cycle
);

  logic start, done_q, unused_key_start, unused_key_valid;
  logic [31:0] unused_key_word;
  logic [ResultBits-1:0] result_q;

  always_ff @(posedge clk_i) begin
    done_q <= start && !rst_i;
    if (start) result_q <= result_i;
  end

  serial_port #(
      .Operation  (Operation),
      .RequestBits(RequestBits),
      .ResultBits (ResultBits)
  ) u_port (
      .*,
      .key_start_o(unused_key_start),
      .key_valid_o(unused_key_valid),
      .key_word_o (unused_key_word),
      .start_o    (start),
      .done_i     (done_q),
      .result_i   (result_q),
      .refused_i  (1'b0)
  );

endmodule
