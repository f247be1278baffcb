// The product of two polynomials over GF(2), one a cycle. Each of `Levels` halvings makes three products
// in place of four.
//
// Latency: 2 `Levels` + 1 cycles.
// Back-pressure: none.
module gf2_karatsuba #(
    parameter int N      = 8,  // coefficients of an operand; bit i is that of x^i
    parameter int Levels = 1
) (
    input  logic           clk_i,
    input  logic [  N-1:0] a_i,
    input  logic [  N-1:0] b_i,
    output logic [2*N-2:0] product_o  // not reduced
);

  typedef logic [2*N-2:0] product_t;

  product_t product_d;

  always_ff @(posedge clk_i) product_o <= product_d;

  if (Levels == 0) begin : gen_leaf
    gf2_schoolbook #(
        .N(N)
    ) u_product (
        .a_i,
        .b_i,
        .product_o(product_d)
    );
  end else begin : gen_halves
    localparam int Half = (N + 1) / 2;

    logic [1:0][Half-1:0] a, b;
    logic [2:0][Half-1:0] a_q, b_q;  // the low halves, the high halves, and their sums
    logic [2:0][2*Half-2:0] products;

    assign a = (2 * Half)'(a_i);
    assign b = (2 * Half)'(b_i);

    always_ff @(posedge clk_i) begin
      a_q <= {a[0] ^ a[1], a};
      b_q <= {b[0] ^ b[1], b};
    end

    for (genvar i = 0; i < 3; i++) begin : gen_products
      gf2_karatsuba #(
          .N     (Half),
          .Levels(Levels - 1)
      ) u_product (
          .clk_i,
          .a_i      (a_q[i]),
          .b_i      (b_q[i]),
          .product_o(products[i])
      );
    end

    logic [2*Half-2:0] middle;
    assign middle = products[0] ^ products[1] ^ products[2];
    assign product_d = product_t'(products[0]) ^ product_t'(middle) << Half ^ product_t'(products[1]) << 2 * Half;
  end

`ifndef SYNTHESIS
  if (N < 1) begin : gen_bad_n
    $error("N must be at least 1, not %0d.", N);
  end
  if (Levels < 0) begin : gen_bad_levels
    $error("Levels must be at least 0, not %0d.", Levels);
  end
`endif

endmodule
