// X^Exponent by square and multiply, a bit a cycle from the lowest: the paper's baseline.
//
// Latency: N + 1 cycles from `start_i` to `done_o`.
// Back-pressure: none. Do not start it again before `done_o`.
module pmi_plus_square_multiply #(
    parameter int           N        = 20,          // the degree of the field
    parameter logic [  N:0] Modulus  = 21'h100009,  // the field's polynomial; bit i is the coefficient of x^i
    parameter logic [N-1:0] Exponent = 20'h87878
) (
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic         start_i,    // a pulse, which copies `x_i`
    input  logic [N-1:0] x_i,
    output logic         running_o,  // high between `start_i` and `done_o`
    output logic         done_o,     // a pulse
    output logic [N-1:0] power_o     // holds from `done_o` until the next start
);

  logic [$clog2(N)-1:0] step;
  logic last;
  logic [N-1:0] square_d, square_q, product;

  always_ff @(posedge clk_i) begin
    done_o   <= last && !rst_i;
    square_q <= start_i ? x_i : square_d;
    if (start_i) power_o <= N'(1);
    else if (running_o && Exponent[step]) power_o <= product;
  end

  step_counter #(
      .Steps(N)
  ) u_steps (
      .*,
      .step_o(step),
      .last_o(last)
  );

  gf2n_multiplier #(
      .N      (N),
      .Modulus(Modulus)
  ) u_multiplier (
      .a_i      (power_o),
      .b_i      (square_q),
      .product_o(product)
  );

  gf2n_substitute #(
      .N        (N),
      .Modulus  (Modulus),
      .Squarings(1)
  ) u_squarer (
      .a_i     (square_q),
      .result_o(square_d)
  );

endmodule
