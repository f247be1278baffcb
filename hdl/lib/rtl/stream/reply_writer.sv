// Sends one reply: `Words` words of data, low word first, then the status; or the status alone.
// Outputs come from registers.
//
// Latency: the first word is offered 1 cycle after `valid_i` meets `ready_o`.
// Back-pressure: each word waits for `out_ready_i`, and `ready_o` is low until the status has left.
module reply_writer #(
    parameter int Words = 1
) (
    input  logic                clk_i,
    input  logic                rst_i,
    input  logic                valid_i,        // a reply is offered; it is copied when `ready_o` is high
    output logic                ready_o,
    input  logic [Words*32-1:0] data_i,
    input  logic                status_only_i,  // leave out the data
    input  logic                refused_i,      // the status is "refused"; read only with `status_only_i`
    // The output stream: see docs/interface.md.
    output logic                out_valid_o,
    input  logic                out_ready_i,
    output logic [        31:0] out_data_o,
    output logic                out_last_o      // high with the status
);

  localparam int CountBits = $clog2(Words + 1);

  // Zeros shift in behind the data, and are the status "ok".
  logic [Words*32-1:0] data_q;
  logic [CountBits-1:0] left_q;

  assign ready_o = !out_valid_o;
  assign out_data_o = data_q[31:0];

  always_ff @(posedge clk_i) begin
    if (ready_o) begin
      out_valid_o <= valid_i;
      out_last_o <= status_only_i;
      left_q <= CountBits'(Words);
      if (!status_only_i) data_q <= data_i;
      else data_q <= refused_i ? (Words * 32)'(stream_pkg::StatusRefused) : '0;
    end else if (out_ready_i) begin
      out_valid_o <= !out_last_o;
      out_last_o <= left_q == CountBits'(1);
      left_q <= left_q - 1'b1;
      data_q <= data_q >> 32;
    end
    if (rst_i) out_valid_o <= 1'b0;
  end

`ifndef SYNTHESIS
  if (Words < 1) begin : gen_bad_words
    $error("Words must be at least 1, not %0d.", Words);
  end
`endif

endmodule
