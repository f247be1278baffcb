// The product and the sum of two polynomials of 16 trits, each interleaved in a word. They suit any degree.
// Latency: 0. Back-pressure: none.
module gf3_generic_unit (
    input  logic [15:0][1:0] a_i,        // entry i is the coefficient of x^i: 0, 1 or 2
    input  logic [15:0][1:0] b_i,
    output logic [30:0][1:0] product_o,  // not reduced
    output logic [15:0][1:0] sum_o
);

  typedef logic [61:0] trits_t;

  localparam trits_t Ones = {31{2'b01}};

  function automatic trits_t negate(trits_t x);
    return (x & Ones) << 1 | x >> 1 & Ones;
  endfunction

  function automatic trits_t add(trits_t x, trits_t y);
    trits_t either = x | negate(y);
    return either ^ negate(either) ^ negate(x | y);
  endfunction

  trits_t factor, tree[16];

  assign factor = trits_t'(a_i);
  assign sum_o = 32'(add(factor, trits_t'(b_i)));

  always_comb begin
    for (int i = 0; i < 16; i++) tree[i] = ((b_i[i][0] ? factor : '0) | (b_i[i][1] ? negate(factor) : '0)) << 2 * i;
    for (int width = 8; width > 0; width /= 2) begin
      for (int i = 0; i < width; i++) tree[i] = add(tree[2*i], tree[2*i+1]);
    end
    product_o = tree[0];
  end

endmodule
