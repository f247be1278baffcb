// An element times a polynomial of `Digit` trits, not reduced.
//
// Latency: 1 cycle if `Registered`, else 0.
// Back-pressure: none.
module gf3_digit_product
  import gf3_pkg::*;
#(
    parameter int Digit      = 3,    // at most 31
    parameter bit Registered = 1'b0
) (
    input  logic             clk_i,     // unused unless `Registered`
    input  element_t         a_i,
    input  logic [Digit-1:0] twos_i,    // bit i: the coefficient of x^i is 2
    input  logic [Digit-1:0] ones_i,    // bit i: it is 1; never set in both
    output wide_t            product_o
);

  localparam int Leaves = math_pkg::max(4, 1 << $clog2(Digit));
  localparam int Groups = Leaves / 4;

  wide_t rows[Leaves], tree[Groups];
  wide_t [Groups-1:0] groups_d, groups_q;

  always_comb begin
    rows = '{default: '0};
    for (int i = 0; i < Digit; i++) rows[i] = shift((ones_i[i] ? a_i : '0) | (twos_i[i] ? negate(a_i) : '0), i);
    for (int i = 0; i < Groups; i++) begin
      groups_d[i] = add_wide(add_wide(rows[4*i], rows[4*i+1]), add_wide(rows[4*i+2], rows[4*i+3]));
    end
  end

  delay #(
      .Width ($bits(groups_d)),
      .Cycles(int'(Registered))
  ) u_groups (
      .clk_i,
      .rst_i (1'b0),
      .data_i(groups_d),
      .data_o(groups_q)
  );

  always_comb begin
    for (int i = 0; i < Groups; i++) tree[i] = groups_q[i];
    for (int width = Groups / 2; width > 0; width /= 2) begin
      for (int i = 0; i < width; i++) tree[i] = add_wide(tree[i], tree[i+width]);
    end
    product_o = tree[0];
  end

endmodule
