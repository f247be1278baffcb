// The product in GF(256): the polynomial product, then its reduction.
//
// It takes a few more LUTs than `gf256_pkg::apply` on a shared matrix, but 16 wires in place of 72, and in
// a large array the wires are what the router runs out of.
//
// Latency: 0. Back-pressure: none.
module gf256_multiplier #(
    parameter int Polynomial = 'h14d  // the field's; bit i is the coefficient of x^i
) (
    input  gf256_pkg::element_t a_i,
    input  gf256_pkg::element_t b_i,
    output gf256_pkg::element_t product_o
);

  localparam logic [7:0][21:0] Reduction = gf256_pkg::reduction(8'(Polynomial));

  logic [21:0] whole;

  assign whole = gf256_pkg::unreduced(22'(a_i), b_i);
  always_comb for (int i = 0; i < 8; i++) product_o[i] = ^(whole & Reduction[i]);

`ifndef SYNTHESIS
  if (Polynomial < 0 || Polynomial > 'h1ff) begin : gen_bad_polynomial
    $error("Polynomial must have no term above x^8, but it is 'h%0h.", Polynomial);
  end
`endif

endmodule
