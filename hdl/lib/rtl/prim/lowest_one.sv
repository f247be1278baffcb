// Keeps only the lowest set bit.
// Latency: 0. Back-pressure: none.
module lowest_one #(
    parameter int Width = 8
) (
    input  logic [Width-1:0] bits_i,
    output logic [Width-1:0] one_hot_o  // zero if no bit is set
);

  for (genvar i = 0; i < Width; i++) begin : gen_bits
    assign one_hot_o[i] = bits_i[i:0] == (i + 1)'(1) << i;
  end

`ifndef SYNTHESIS
  if (Width < 1) begin : gen_bad_width
    $error("Width must be at least 1, not %0d.", Width);
  end
`endif

endmodule
