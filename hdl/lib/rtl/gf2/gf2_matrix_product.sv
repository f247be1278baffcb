// A matrix over GF(2) times a vector: one dot product for each row.
// Latency: 0. Back-pressure: none.
module gf2_matrix_product #(
    parameter int Inputs  = 8,
    parameter int Outputs = 8
) (
    input  logic [Outputs-1:0][Inputs-1:0] matrix_i,  // row i gives bit i of `y_o`
    input  logic [ Inputs-1:0]             x_i,
    output logic [Outputs-1:0]             y_o
);

  always_comb for (int i = 0; i < Outputs; i++) y_o[i] = ^(matrix_i[i] & x_i);

`ifndef SYNTHESIS
  if (Inputs < 1) begin : gen_bad_inputs
    $error("Inputs must be at least 1, not %0d.", Inputs);
  end
  if (Outputs < 1) begin : gen_bad_outputs
    $error("Outputs must be at least 1, not %0d.", Outputs);
  end
`endif

endmodule
