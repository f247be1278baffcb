// Turns a stream of `In`-bit pieces into one of `Out`-bit pieces, a bit a cycle, lowest bit first.
//
// Latency: `Out` cycles of shifting for each output piece. Shifting pauses for at least a cycle whenever a piece
// enters or leaves.
// Back-pressure: `ready_o` is high only when the last input piece is used up. Nothing shifts while an output piece
// waits for `ready_i`.
module rsa_regroup #(
    parameter int In  = 32,
    parameter int Out = 18
) (
    input  logic           clk_i,
    input  logic           run_i,    // a level; low drops the bits that it holds
    input  logic           valid_i,
    output logic           ready_o,
    input  logic [ In-1:0] data_i,
    output logic           valid_o,
    input  logic           ready_i,
    output logic [Out-1:0] data_o    // only with `valid_o`; it shifts at other times
);

  logic [In-1:0] data_q;
  logic [$clog2(In)-1:0] given_q;
  logic [$clog2(Out)-1:0] got_q;

  always_ff @(posedge clk_i) begin
    if (ready_o) begin
      data_q  <= data_i;
      given_q <= '0;
      ready_o <= !valid_i;
    end
    if (valid_o) begin
      got_q   <= '0;
      valid_o <= !ready_i;
    end
    if (!ready_o && !valid_o) begin
      {data_q, data_o} <= {data_q, data_o} >> 1;
      given_q <= given_q + 1'b1;
      got_q <= got_q + 1'b1;
      ready_o <= given_q == $bits(given_q)'(In - 1);
      valid_o <= got_q == $bits(got_q)'(Out - 1);
    end
    if (!run_i) begin
      ready_o <= 1'b1;
      valid_o <= 1'b0;
      got_q   <= '0;
    end
  end

endmodule
