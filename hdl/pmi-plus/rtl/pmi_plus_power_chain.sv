// The paper's power unit: X^t, where t inverts 2^Theta + 1, on one multiplier and three Frobenius networks.
// It takes Theta + 2 + k steps, where 2 k + 1 = N / gcd(N, Theta): 16 for the paper's set.
//
//   t = 2^(Theta-1) + B (2^Theta + 2^(3 Theta) + ...), with k terms, and B = 2^(2 Theta - 1) + 2^(Theta-1) - 1
//
// Latency: Theta + 3 + k cycles from `start_i` to `done_o`.
// Back-pressure: none. Do not start it again before `done_o`.
module pmi_plus_power_chain #(
    parameter int         N       = 20,         // the degree of the field
    parameter int         Theta   = 4,          // the central map raises to the power 2^Theta + 1
    parameter logic [N:0] Modulus = 21'h100009  // the field's polynomial; bit i is the coefficient of x^i
) (
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic         start_i,    // a pulse, which copies `x_i`
    input  logic [N-1:0] x_i,
    output logic         running_o,  // high between `start_i` and `done_o`
    output logic         done_o,     // a pulse
    output logic [N-1:0] power_o     // holds from `done_o` until the next start
);

  localparam int Steps = Theta + 2 + pmi_plus_pkg::half_turns(N, Theta);

  logic [$clog2(Steps)-1:0] step;
  logic last, opening, shifting, joining, starting;
  logic [N-1:0] square_q, term_q, product;
  logic [2:0][N-1:0] operands, shifted;  // for X^2, X^(2^Theta) and X^(2^(2 Theta))

  assign opening = int'(step) + 1 < Theta;
  assign shifting = int'(step) == Theta - 1 || int'(step) == Theta + 1;
  assign joining = int'(step) == Theta;
  assign starting = int'(step) == Theta + 2;
  assign operands = {term_q, int'(step) == Theta - 1 ? square_q : term_q, square_q};

  always_ff @(posedge clk_i) begin
    done_o <= last && !rst_i;
    if (start_i) begin
      square_q <= x_i;
      power_o  <= N'(1);
    end else if (running_o) begin
      if (opening) begin  // towards X^(2^(Theta-1)) in `square_q`, and one less in `power_o`
        square_q <= shifted[0];
        power_o  <= product;
      end else if (shifting) begin
        term_q <= shifted[1];
      end else if (joining) begin  // X^B
        term_q <= product;
      end else begin
        term_q  <= shifted[2];
        power_o <= product;
      end
    end
  end

  step_counter #(
      .Steps(Steps)
  ) u_steps (
      .*,
      .step_o(step),
      .last_o(last)
  );

  gf2n_multiplier #(
      .N      (N),
      .Modulus(Modulus)
  ) u_multiplier (
      .a_i      (starting ? square_q : power_o),
      .b_i      (opening ? square_q : term_q),
      .product_o(product)
  );

  for (genvar i = 0; i < 3; i++) begin : gen_frobenius
    gf2n_substitute #(
        .N        (N),
        .Modulus  (Modulus),
        .Squarings(i == 0 ? 1 : i * Theta)
    ) u_network (
        .a_i     (operands[i]),
        .result_o(shifted[i])
    );
  end

endmodule
