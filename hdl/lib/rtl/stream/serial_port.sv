// A stream_port for a datapath that runs one operation at a time, from a start pulse to a done pulse.
// The request holds still between the two. The result must hold from `done_i` until the next start.
// With `done_i` k cycles after `start_o`, an operation has k + 1 compute cycles.
module serial_port #(
    parameter int Operation   = 1,
    parameter int KeyWords    = 0,
    parameter int RequestBits = 32,
    parameter int ResultBits  = 32
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  logic                   in_valid_i,
    output logic                   in_ready_o,
    input  logic [           31:0] in_data_i,
    input  logic                   in_last_i,
    output logic                   out_valid_o,
    input  logic                   out_ready_i,
    output logic [           31:0] out_data_o,
    output logic                   out_last_o,
    output logic                   key_start_o,
    output logic                   key_valid_o,
    output logic [           31:0] key_word_o,
    output logic                   start_o,
    output logic [RequestBits-1:0] request_o,
    input  logic                   done_i,
    input  logic [ ResultBits-1:0] result_i,
    input  logic                   refused_i
);

  logic request_valid, result_valid, result_ready, busy_q, waiting_q;

  assign start_o = request_valid && !busy_q;
  assign result_valid = done_i || waiting_q;

  always_ff @(posedge clk_i) begin
    busy_q <= !rst_i && (start_o || busy_q && !(result_valid && result_ready));
    waiting_q <= !rst_i && result_valid && !result_ready;
  end

  stream_port #(
      .Operation  (Operation),
      .KeyWords   (KeyWords),
      .RequestBits(RequestBits),
      .ResultBits (ResultBits)
  ) u_port (
      .*,
      .request_valid_o (request_valid),
      .request_ready_i (done_i),
      .result_valid_i  (result_valid),
      .result_ready_o  (result_ready),
      .result_refused_i(refused_i)
  );

endmodule
