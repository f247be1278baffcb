// The generic unit as custom instructions: function 0 adds, 1 multiplies and gives the low word, 2 gives the high.
//
// Latency: 0. The high word is that of the last product, from the cycle after it.
// Back-pressure: none; every instruction is done in its own cycle.
module eta_t_generic_instruction (
    input  logic        clk_i,
    input  logic        valid_i,     // high for one cycle for each instruction
    input  logic [ 1:0] function_i,
    input  logic [31:0] a_i,         // 16 trits, as gf3_generic_unit takes them
    input  logic [31:0] b_i,
    output logic [31:0] result_o
);

  logic [61:0] product;
  logic [31:0] sum;
  logic [29:0] high_q;

  assign result_o = function_i[1] ? 32'(high_q) : function_i[0] ? product[31:0] : sum;
  always_ff @(posedge clk_i) if (valid_i && function_i[0]) high_q <= product[61:32];

  gf3_generic_unit u_unit (
      .a_i,
      .b_i,
      .product_o(product),
      .sum_o    (sum)
  );

endmodule
