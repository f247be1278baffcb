// The product of three elements of GF(256): the whole polynomial product, reduced once. Latency: 0.
module gf256_multiplier3
  import gf256_pkg::*;
#(
    parameter int Polynomial = 'h14d
) (
    input  element_t a_i,
    input  element_t b_i,
    input  element_t c_i,
    output element_t product_o
);

  // Row i has bit k set if x^k, reduced, has bit i.
  function automatic logic [7:0][21:0] reduction();
    logic [7:0][21:0] rows;
    element_t power = 8'd1;
    for (int k = 0; k < 22; k++) begin
      for (int i = 0; i < 8; i++) rows[i][k] = power[i];
      power = (power << 1) ^ (power[7] ? 8'(Polynomial) : '0);
    end
    return rows;
  endfunction

  localparam logic [7:0][21:0] Reduction = reduction();

  function automatic logic [21:0] times(logic [21:0] a, element_t b);
    logic [7:0][21:0] t;
    for (int i = 0; i < 8; i++) t[i] = (a << i) & {22{b[i]}};
    return ((t[0] ^ t[1]) ^ (t[2] ^ t[3])) ^ ((t[4] ^ t[5]) ^ (t[6] ^ t[7]));
  endfunction

  logic [21:0] whole;

  assign whole = times(times(22'(a_i), b_i), c_i);
  always_comb for (int i = 0; i < 8; i++) product_o[i] = ^(whole & Reduction[i]);

endmodule
