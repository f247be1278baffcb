// One step of a Montgomery product, a limb a cycle: Z' = (Z + q P) / 2^18 + X y, where q makes the division exact.
// Limb j of Z comes j cycles after `token_i`, and those of X and P two cycles later. The two limbs of P before
// limb 0 are -1 / P mod 2^18 and zero, so the multiplier for q P also finds q.
//
// Latency: every output follows its input by 6 cycles.
// Back-pressure: none.
module rsa_stage
  import rsa_pkg::*;
(
    input  logic  clk_i,
    input  limb_t y_i,      // taken two cycles after the token
    input  logic  token_i,  // a pulse, with limb 0 of Z
    input  limb_t z_i,      // the running sum
    input  limb_t x_i,      // the multiplicand, which passes through unchanged
    input  limb_t p_i,      // the modulus, likewise
    output logic  token_o,
    output limb_t z_o,
    output limb_t x_o,
    output limb_t p_o
);

  logic [6:1] token_q;
  limb_t [6:1] x_q, p_q;
  limb_t [3:1] z_q;
  limb_t y_q, q_q;
  logic [35:0] qp_q, xy_q, partial_q, multiple;
  logic [36:0] sum_q;

  assign multiple = token_q[2] ? '0 : qp_q;  // that cycle's product is q itself
  assign {token_o, z_o, x_o, p_o} = {token_q[6], sum_q[17:0], x_q[6], p_q[6]};

  always_ff @(posedge clk_i) begin
    token_q <= {token_q[5:1], token_i};
    x_q <= {x_q[5:1], x_i};
    p_q <= {p_q[5:1], p_i};
    z_q <= {z_q[2:1], z_i};

    if (token_i) q_q <= z_i;
    if (token_q[2]) {q_q, y_q} <= {qp_q[17:0], y_i};

    qp_q <= q_q * p_q[1];
    xy_q <= y_q * x_q[1];
    partial_q <= xy_q + 36'(z_q[3]);
    sum_q <= 37'(multiple) + 37'(partial_q) + 37'(sum_q[36:18]);
    if (token_q[3]) sum_q[36:18] <= '0;
  end

endmodule
