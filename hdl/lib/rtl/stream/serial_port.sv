// A stream_port for a datapath that runs one operation at a time, from a start pulse to a done pulse.
// The request holds still between the two. The result must hold from `done_i` until the next start.
// With `done_i` k cycles after `start_o`, an operation has k + 1 compute cycles.
//
// Latency: 1 cycle from a request's last word to `start_o`, and 1 from `done_i` to the reply's first word, if no
// earlier reply is in the way.
// Back-pressure: `in_ready_o` is low from a request's last word until `done_i`. The datapath is never stalled: the
// next start waits until the port has copied the result.
module serial_port #(
    parameter int Operation   = 1,   // the header of a request: the operation's `number` in the manifest
    parameter int KeyWords    = 0,   // zero if the core takes no key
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
    output logic                   key_start_o,  // high in reset, and before each key's first word
    output logic                   key_valid_o,  // a key word is on `key_word_o`; it cannot be stalled
    output logic [           31:0] key_word_o,
    output logic                   start_o,      // a pulse
    output logic [RequestBits-1:0] request_o,    // the first word in the low bits; valid from `start_o` to `done_i`
    input  logic                   done_i,       // one pulse for each start, at least a cycle after it
    input  logic [ ResultBits-1:0] result_i,
    input  logic                   refused_i     // held like the result: reply with a refusal in its place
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

`ifndef SYNTHESIS
  logic [ResultBits-1:0] done_result_q;
  logic done_refused_q;

  always_ff @(posedge clk_i) begin
    if (!rst_i && done_i) begin
      assert (busy_q)
      else $error("done_i came with no operation running. Pulse it once, at least a cycle after each start_o.");
      done_result_q  <= result_i;
      done_refused_q <= refused_i;
    end else if (!rst_i && waiting_q && result_ready) begin
      assert (refused_i == done_refused_q && (refused_i || result_i == done_result_q))
      else $error("result_i or refused_i changed after done_i. Hold both until the next start_o.");
    end
  end
`endif

endmodule
