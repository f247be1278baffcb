// The paper's affine unit: one dot product, and a row of the key a cycle. A row's top bit is its offset.
//
// Latency: `Outputs` + 1 cycles from `start_i` to `done_o`.
// Back-pressure: none. Do not start it again before `done_o`.
module pmi_plus_affine #(
    parameter int Inputs  = 20,
    parameter int Outputs = 20
) (
    input  logic               clk_i,
    input  logic               rst_i,
    input  logic               key_start_i,  // comes before a key's first word; see key_loader
    input  logic               key_valid_i,  // a key word is on `key_word_i`; it cannot be stalled
    input  logic [       31:0] key_word_i,
    output logic               key_next_o,   // this part is full: the word is for the next part of the key
    input  logic               start_i,      // a pulse
    input  logic [ Inputs-1:0] x_i,          // not copied: it holds still from `start_i` to `done_o`
    output logic               done_o,       // a pulse
    output logic [Outputs-1:0] y_o           // holds from `done_o` until the next start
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
