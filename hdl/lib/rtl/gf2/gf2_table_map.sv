// An affine map over GF(2), `Group` input bits a cycle by table: see gf2_piece_sum.
//
// Latency: ceil(Inputs / Group) + 3 cycles from `start_i` to `done_o`.
// Back-pressure: none. The next start may come ceil(Inputs / Group) + 1 cycles after the last, and no sooner.
module gf2_table_map #(
    parameter int Inputs  = 16,
    parameter int Outputs = 16,
    parameter int Group   = 4
) (
    input  logic               clk_i,
    input  logic               rst_i,
    input  logic               key_start_i,  // comes before a key's first word; see key_loader
    input  logic               key_valid_i,  // a key word is on `key_word_i`; it cannot be stalled
    input  logic [       31:0] key_word_i,
    output logic               key_next_o,   // this part is full: the word is for the next part of the key
    input  logic               start_i,      // a pulse
    input  logic [ Inputs-1:0] x_i,          // copied at `start_i`
    output logic               done_o,       // a pulse
    output logic [Outputs-1:0] y_o           // holds from `done_o` until the next start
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

`ifndef SYNTHESIS
  if (Inputs < 1 || Outputs < 1 || Group < 1) begin : gen_bad_size
    $error("Inputs, Outputs and Group must each be at least 1.");
  end

  // An earlier start is ignored. This one would run the two sums together, and neither would be right.
  always_ff @(posedge clk_i) begin
    if (!rst_i && start_i && running) begin
      assert (int'(index) != Pieces - 1)
      else $error("start_i came while the map was busy. Keep starts at least %0d cycles apart.", Pieces + 1);
    end
  end
`endif

endmodule
