// Evaluates a polynomial over GF(2) at x^(2^Squarings) in GF(2^N), as one fixed network of XOR gates.
// With no squaring this reduces a product; on a field element it is the Frobenius map a^(2^Squarings).
// Latency: 0. Back-pressure: none.
module gf2n_substitute
  import gf2n_pkg::*;
#(
    parameter int         N         = 8,       // the degree of the field
    parameter logic [N:0] Modulus   = 9'h11b,  // the field's polynomial; bit i is the coefficient of x^i
    parameter int         Inputs    = N,       // coefficients of `a_i`: N for an element, 2 N - 1 for a product
    parameter int         Squarings = 0
) (
    input  logic [Inputs-1:0] a_i,
    output logic [     N-1:0] result_o
);

  typedef logic [N-1:0][Inputs-1:0] matrix_t;

  // Column j is the j-th power of the point.
  function automatic matrix_t matrix();
    matrix_t rows;
    poly_t point = 2;
    poly_t power = 1;
    for (int i = 0; i < Squarings % N; i++) point = multiply(point, point, poly_t'(Modulus), N);
    for (int j = 0; j < Inputs; j++) begin
      for (int i = 0; i < N; i++) rows[i][j] = power[i];
      power = Squarings == 0 ? times_x(power, poly_t'(Modulus), N) : multiply(power, point, poly_t'(Modulus), N);
    end
    return rows;
  endfunction

  localparam matrix_t Matrix = matrix();

  gf2_matrix_product #(
      .Inputs (Inputs),
      .Outputs(N)
  ) u_network (
      .matrix_i(Matrix),
      .x_i     (a_i),
      .y_o     (result_o)
  );

`ifndef SYNTHESIS
  if (N < 1 || N > $bits(poly_t)) begin : gen_bad_degree
    $error("N must be 1 to %0d, not %0d. For a larger field, raise gf2n_pkg::MaxDegree.", $bits(poly_t), N);
  end
  if (Inputs < 1) begin : gen_bad_inputs
    $error("Inputs must be at least 1, not %0d.", Inputs);
  end
  if (Squarings < 0) begin : gen_bad_squarings
    $error("Squarings must be at least 0, not %0d.", Squarings);
  end
`endif

endmodule
