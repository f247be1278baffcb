// An affine map over GF(2), `Group` input bits a cycle by table: see gf2_piece_sum. It copies `x_i` at
// `start_i`. `done_o` comes ceil(Inputs / Group) + 3 cycles later, and `y_o` holds until the next start.
module gf2_table_map #(
    parameter int Inputs  = 16,
    parameter int Outputs = 16,
    parameter int Group   = 4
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

  localparam int Pieces = math_pkg::ceil_div(Inputs, Group);

  logic [Inputs-1:0] x_q;
  logic [math_pkg::index_bits(Pieces)-1:0] index;
  logic running, unused_last;

  always_ff @(posedge clk_i) x_q <= running ? x_q >> Group : x_i;

  step_counter #(
      .Steps(Pieces)
  ) u_steps (
      .*,
      .running_o(running),
      .step_o   (index),
      .last_o   (unused_last)
  );

  gf2_piece_sum #(
      .Pieces (Pieces),
      .Group  (Group),
      .Outputs(Outputs)
  ) u_sum (
      .*,
      .valid_i(running),
      .index_i(index),
      .piece_i(x_q[Group-1:0])
  );

endmodule
