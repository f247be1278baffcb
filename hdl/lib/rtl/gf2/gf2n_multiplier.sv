// The full-parallel product in GF(2^N): the schoolbook product, then a fixed reduction.
// Latency: 0. Back-pressure: none.
module gf2n_multiplier #(
    parameter int         N       = 8,      // the degree of the field
    parameter logic [N:0] Modulus = 9'h11b  // the field's polynomial; bit i is the coefficient of x^i
) (
    input  logic [N-1:0] a_i,
    input  logic [N-1:0] b_i,
    output logic [N-1:0] product_o
);

  logic [2*N-2:0] unreduced;

  gf2_schoolbook #(
      .N(N)
  ) u_product (
      .a_i,
      .b_i,
      .product_o(unreduced)
  );

  gf2n_substitute #(
      .N      (N),
      .Modulus(Modulus),
      .Inputs (2 * N - 1)
  ) u_reduce (
      .a_i     (unreduced),
      .result_o(product_o)
  );

endmodule
