// The paper's partial inverter: b^-1 = b^254 = s1 s2 s3, with s1 = b^2 b^4 b^8, s2 = b^16 b^32 b^64 and
// s3 = b^128. The three are left for the next three-input multipliers to join.
// Latency: 0. Back-pressure: none.
module rainbow_partial_inverter
  import gf256_pkg::*;
#(
    parameter int Polynomial = 'h14d  // the field's; bit i is the coefficient of x^i
) (
    input  element_t       b_i,
    output element_t [2:0] factors_o  // s1, s2 and s3, from index 0
);

  element_t [7:1] squares;  // b^(2^i), each a network of XOR gates straight from b

  for (genvar i = 1; i <= 7; i++) begin : gen_squares
    gf2n_substitute #(
        .N        (8),
        .Modulus  (9'(Polynomial)),
        .Squarings(i)
    ) u_square (
        .a_i     (b_i),
        .result_o(squares[i])
    );
  end

  for (genvar i = 0; i < 2; i++) begin : gen_factors
    gf256_multiplier3 #(
        .Polynomial(Polynomial)
    ) u_product (
        .a_i      (squares[3*i+1]),
        .b_i      (squares[3*i+2]),
        .c_i      (squares[3*i+3]),
        .product_o(factors_o[i])
    );
  end

  assign factors_o[2] = squares[7];

endmodule
