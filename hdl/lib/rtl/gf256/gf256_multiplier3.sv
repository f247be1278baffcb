// The product of three elements of GF(256): the whole polynomial product, reduced once.
// Latency: 0. Back-pressure: none.
module gf256_multiplier3
  import gf256_pkg::*;
#(
    parameter int Polynomial = 'h14d  // the field's; bit i is the coefficient of x^i
) (
    input  element_t a_i,
    input  element_t b_i,
    input  element_t c_i,
    output element_t product_o
);

  localparam logic [7:0][21:0] Reduction = reduction(8'(Polynomial));

  logic [21:0] whole;

  assign whole = unreduced(unreduced(22'(a_i), b_i), c_i);
  always_comb for (int i = 0; i < 8; i++) product_o[i] = ^(whole & Reduction[i]);

`ifndef SYNTHESIS
  if (Polynomial < 0 || Polynomial > 'h1ff) begin : gen_bad_polynomial
    $error("Polynomial must have no term above x^8, but it is 'h%0h.", Polynomial);
  end
`endif

endmodule
