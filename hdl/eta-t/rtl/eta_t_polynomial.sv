// The generic unit, alone between registers.
//
// Latency: 3 cycles from a request's last word to its reply's first.
// Back-pressure: one operation at a time. `in_ready_o` is low while it runs, and the next waits until its reply has
// begun.
module eta_t_polynomial (
    input  logic        clk_i,
    input  logic        rst_i,
    // The streams of packets: see docs/interface.md.
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  logic [31:0] in_data_i,
    input  logic        in_last_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [31:0] out_data_o,
    output logic        out_last_o
);

  logic [31:0] a, b, sum;
  logic [61:0] product;

  unit_port #(
      .Operation  (6),
      .RequestBits(64),
      .ResultBits (96)
  ) u_port (
      .*,
      .request_o({b, a}),
      .result_i ({sum, 2'b00, product})
  );

  gf3_generic_unit u_unit (
      .a_i      (a),
      .b_i      (b),
      .product_o(product),
      .sum_o    (sum)
  );

endmodule
