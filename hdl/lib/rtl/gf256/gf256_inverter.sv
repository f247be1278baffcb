// The inverse in GF(256), by a table computed at elaboration; zero gives zero.
// Latency: 0. Back-pressure: none.
module gf256_inverter #(
    parameter int Polynomial = 'h14d  // the field's; bit i is the coefficient of x^i
) (
    input  gf256_pkg::element_t a_i,
    output gf256_pkg::element_t inverse_o
);

  gf256_pkg::element_t [255:0] inverses;

  for (genvar a = 0; a < 256; a++) begin : gen_table
    localparam gf256_pkg::element_t Inverse = gf256_pkg::invert(8'(a), 8'(Polynomial));
    assign inverses[a] = Inverse;
  end

  assign inverse_o = inverses[a_i];

`ifndef SYNTHESIS
  // This catches most reducible polynomials, though not all.
  localparam gf256_pkg::element_t InverseOfX = gf256_pkg::invert(8'd2, 8'(Polynomial));
  if (gf256_pkg::multiply(8'd2, InverseOfX, 8'(Polynomial)) != 8'd1) begin : gen_bad_polynomial
    $error("Polynomial must be irreducible and of degree 8, but it is 'h%0h.", Polynomial);
  end
`endif

endmodule
