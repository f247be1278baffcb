// Brings every pair of variables together, each also with itself, `Columns` pairs a cycle and with no
// multiplexer.
//
// Two rings turn side by side: x, of length n, and x with a 1 behind it, of length n + 1. Slot k shows
// their elements k. The rings slip by one place a turn, so about n / 2 turns show every pair.
//
// Latency: step 0 appears 1 cycle after `load_i`, and the next step 1 cycle after each `turn_i`.
// Back-pressure: none; a step stays for as long as both are low.
module monomial_rings #(
    parameter int Variables = 8,
    parameter int Width     = 1,  // bits of a variable
    parameter int Columns   = 4
) (
    input  logic                            clk_i,
    input  logic                            load_i,  // copies `x_i`; it overrides `turn_i`
    input  logic                            turn_i,
    input  logic [Variables-1:0][Width-1:0] x_i,
    output logic [  Columns-1:0][Width-1:0] left_o,  // slot k's pair is left_o[k] and right_o[k]
    output logic [  Columns-1:0][Width-1:0] right_o
);

  typedef logic [Variables-1:0][Width-1:0] short_t;
  typedef logic [Variables:0][Width-1:0] long_t;

  short_t short_q;
  long_t  long_q;

  always_ff @(posedge clk_i) begin
    if (load_i) begin
      short_q <= x_i;
      long_q  <= {Width'(1), x_i};
    end else if (turn_i) begin
      short_q <= short_t'({short_q, short_q} >> Width * (Columns % Variables));
      long_q  <= long_t'({long_q, long_q} >> Width * (Columns % (Variables + 1)));
    end
  end

  assign left_o  = (Columns * Width)'({math_pkg::ceil_div(Columns, Variables) {short_q}});
  assign right_o = (Columns * Width)'({math_pkg::ceil_div(Columns, Variables + 1) {long_q}});

`ifndef SYNTHESIS
  if (Variables < 1 || Width < 1 || Columns < 1) begin : gen_bad_size
    $error("Variables, Width and Columns must each be at least 1.");
  end
`endif

endmodule
