// The paper's multiplier: `Digit` trits of b a cycle, from the top, and not pipelined. The operands hold still
// from `start_i`, which takes the top digit. `done_o` comes ceil(97 / Digit) cycles later, and the product stays.
module gf3_serial_multiplier
  import gf3_pkg::*;
#(
    parameter int Digit = 3
) (
    input  logic     clk_i,
    input  logic     rst_i,
    input  logic     start_i,
    input  element_t a_i,
    input  element_t b_i,
    output logic     busy_o,
    output logic     done_o,
    output element_t product_o
);

  localparam int Steps = math_pkg::ceil_div(Degree, Digit);
  localparam int StepBits = $clog2(Steps);

  logic [Steps-1:0][Digit-1:0] twos, ones;
  logic [Digit-1:0] twos_q, ones_q;
  logic [StepBits-1:0] next_q;  // the digit for the next cycle
  logic running_q, last_q;
  wide_t row;

  assign twos = $bits(twos)'(b_i.twos);
  assign ones = $bits(ones)'(b_i.ones);
  assign busy_o = start_i || running_q;

  always_ff @(posedge clk_i) begin
    next_q <= busy_o && !last_q && next_q != '0 ? next_q - 1'b1 : StepBits'(Steps - 2);
    {twos_q, ones_q} <= {twos[next_q], ones[next_q]};
    last_q <= busy_o && next_q == '0;
    running_q <= busy_o && !last_q && !rst_i;
    done_o <= last_q && !rst_i;
    if (busy_o) product_o <= reduce(add_wide(running_q ? shift(product_o, Digit) : '0, row));
  end

  gf3_digit_product #(
      .Digit(Digit)
  ) u_row (
      .clk_i,
      .a_i,
      .twos_i   (running_q ? twos_q : twos[Steps-1]),
      .ones_i   (running_q ? ones_q : ones[Steps-1]),
      .product_o(row)
  );

endmodule
