// Cubing as custom instructions: functions 0 to 3 load two words each, 4 computes, and 8 to 14 read a word.
//
// Latency: 0 for a read. A load or a cubing takes effect in the next cycle.
// Back-pressure: none; every instruction is done in its own cycle.
module eta_t_cube_instruction
  import gf3_pkg::*;
(
    input  logic        clk_i,
    input  logic        valid_i,     // high for one cycle for each instruction
    input  logic [ 3:0] function_i,
    input  logic [31:0] a_i,         // the lower word of a load; gf3_pkg::from_words gives the layout
    input  logic [31:0] b_i,         // the upper word
    output logic [31:0] result_o
);

  logic [3:0][63:0] operand_q;
  logic unused_padding;
  element_t cube_d, cube_q;

  assign unused_padding = ^operand_q;
  assign result_o = word_of(cube_q, function_i[2:0]);

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 4; i++) if (valid_i && function_i == 4'(i)) operand_q[i] <= {b_i, a_i};
    if (valid_i && function_i == 4'd4) cube_q <= cube_d;
  end

  gf3_cuber u_cuber (
      .a_i   (from_words(194'(operand_q))),
      .cube_o(cube_d)
  );

endmodule
