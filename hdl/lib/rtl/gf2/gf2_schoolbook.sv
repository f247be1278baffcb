// The product of two polynomials over GF(2): N^2 AND gates, and a balanced sum for each bit.
// Latency: 0. Back-pressure: none.
module gf2_schoolbook #(
    parameter int N = 8  // coefficients of an operand; bit i is that of x^i
) (
    input  logic [  N-1:0] a_i,
    input  logic [  N-1:0] b_i,
    output logic [2*N-2:0] product_o  // not reduced
);

  logic [N-1:0] reversed;

  assign reversed = {<<{b_i}};

  for (genvar k = 0; k < 2 * N - 1; k++) begin : gen_bits
    localparam int First = math_pkg::max(0, k - N + 1);
    localparam int Terms = math_pkg::min(k, N - 1) - First + 1;
    assign product_o[k] = ^(a_i[First+:Terms] & reversed[N-1-k+First+:Terms]);
  end

`ifndef SYNTHESIS
  if (N < 1) begin : gen_bad_n
    $error("N must be at least 1, not %0d.", N);
  end
`endif

endmodule
