// Every monomial of degree two or less in `x_i`, `Columns` of them a cycle, with no multiplexer.
// Step 0 appears two cycles after the last cycle of `load_i`, and one more step in each cycle after it.
//
// Two rings turn side by side: x, of length n, and x with a 1 behind it, of length n + 1. Slot k shows
// the product of their elements k. The rings slip by one place a turn, so half as many turns as there
// are variables bring every pair together. Slot 0 would repeat x0, and shows the constant instead.
module gf2_monomials #(
    parameter int Variables = 8,
    parameter int Columns   = 4
) (
    input  logic                 clk_i,
    input  logic                 load_i,
    input  logic [Variables-1:0] x_i,
    output logic [  Columns-1:0] monomials_o
);

  logic [Variables-1:0] short_q;
  logic [Variables:0] long_q;
  logic first_q;

  always_ff @(posedge clk_i) begin
    first_q <= load_i;
    if (load_i) begin
      short_q <= x_i;
      long_q  <= {1'b1, x_i};
    end else begin
      short_q <= Variables'({short_q, short_q} >> (Columns % Variables));
      long_q  <= (Variables + 1)'({long_q, long_q} >> (Columns % (Variables + 1)));
    end
    for (int i = 0; i < Columns; i++) monomials_o[i] <= short_q[i%Variables] & long_q[i%(Variables+1)];
    if (first_q) monomials_o[0] <= 1'b1;
  end

endmodule
