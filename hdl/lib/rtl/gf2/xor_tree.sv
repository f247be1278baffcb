// The sum over GF(2) of `Count` vectors.
//
// Latency: 1 cycle if `Registered`, with the register halfway; else 0.
// Back-pressure: none.
module xor_tree #(
    parameter int Count      = 4,
    parameter int Width      = 1,
    parameter bit Registered = 1'b0
) (
    input  logic                        clk_i,    // unused unless `Registered`
    input  logic [Count-1:0][Width-1:0] terms_i,
    output logic [Width-1:0]            sum_o
);

  // One level of LUT4 sums four terms and two sum sixteen, so these sizes waste no LUT input.
  localparam int PartSize = Count > 64 ? 16 : Count > 16 ? 7 : 4;
  localparam int Parts = math_pkg::ceil_div(Count, PartSize);

  logic [Parts-1:0][Width-1:0] parts_d, parts_q;

  always_comb begin
    for (int i = 0; i < Parts; i++) parts_d[i] = '0;
    for (int i = 0; i < Count; i++) parts_d[i/PartSize] ^= terms_i[i];
  end

  delay #(
      .Width (Parts * Width),
      .Cycles(int'(Registered))
  ) u_halfway (
      .clk_i,
      .rst_i (1'b0),
      .data_i(parts_d),
      .data_o(parts_q)
  );

  always_comb begin
    sum_o = '0;
    for (int i = 0; i < Parts; i++) sum_o ^= parts_q[i];
  end

`ifndef SYNTHESIS
  if (Count < 1) begin : gen_bad_count
    $error("Count must be at least 1, not %0d.", Count);
  end
  if (Width < 1) begin : gen_bad_width
    $error("Width must be at least 1, not %0d.", Width);
  end
`endif

endmodule
