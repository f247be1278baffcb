// The paper's multiplier: `Digit` trits of b a cycle, from the top, and not pipelined.
//
// Latency: ceil(97 / Digit) cycles from `start_i`, which takes the top digit, to `done_o`.
// Back-pressure: none. Do not start it again before `done_o`.
module gf3_serial_multiplier
  import gf3_pkg::*;
#(
    parameter int Digit = 3  // at most 31
) (
    input  logic     clk_i,
    input  logic     rst_i,
    input  logic     start_i,   // a pulse
    input  element_t a_i,       // not copied: both operands hold still while `busy_o` is high
    input  element_t b_i,
    output logic     busy_o,    // high from `start_i` until the cycle before `done_o`
    output logic     done_o,    // a pulse
    output element_t product_o  // holds from `done_o` until the next start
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
