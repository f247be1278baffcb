// The paper's affine unit: one dot product, and a row of the key a cycle. A row's top bit is its offset.
// `x_i` holds still from `start_i` to `done_o`, `Outputs` + 1 cycles later; `y_o` holds until the next start.
module pmi_plus_affine #(
    parameter int Inputs  = 20,
    parameter int Outputs = 20
) (
    input  logic               clk_i,
    input  logic               rst_i,
    input  logic               key_start_i,
    input  logic               key_valid_i,
    input  logic [       31:0] key_word_i,
    output logic               key_next_o,
    input  logic               start_i,
    input  logic [ Inputs-1:0] x_i,
    output logic               done_o,
    output logic [Outputs-1:0] y_o
);

  localparam int RowBits = math_pkg::index_bits(Outputs);

  logic running, last;
  logic [RowBits-1:0] step;
  logic [Inputs:0] row;

  always_ff @(posedge clk_i) begin
    done_o <= last && !rst_i;
    if (running) y_o <= Outputs'({^(row & {1'b1, x_i}), y_o} >> 1);
  end

  step_counter #(
      .Steps(Outputs)
  ) u_steps (
      .*,
      .running_o(running),
      .step_o   (step),
      .last_o   (last)
  );

  key_ram #(
      .Width(Inputs + 1),
      .Depth(Outputs)
  ) u_rows (
      .*,
      .addr_i(running && !last ? step + 1'b1 : RowBits'(0)),
      .row_o (row)
  );

endmodule
