// Holds exponents as words, and reads them in digits of four bits, the lowest at index 0.
//
// Latency: 2 cycles from `index_i` to `digit_o`.
// Back-pressure: none.
module digit_ram #(
    parameter  int Words    = 32,
    localparam int AddrBits = math_pkg::index_bits(Words)
) (
    input  logic                clk_i,
    input  logic                write_i,
    input  logic [AddrBits-1:0] write_addr_i,  // in words
    input  logic [        31:0] write_data_i,
    input  logic [AddrBits+2:0] index_i,       // in digits; held for both cycles
    output logic [         3:0] digit_o
);

  logic [7:0][3:0] digits;

  always_ff @(posedge clk_i) digit_o <= digits[index_i[2:0]];

  ram #(
      .Width(32),
      .Depth(Words)
  ) u_ram (
      .*,
      .read_addr_i(index_i[AddrBits+2:3]),
      .read_data_o(digits)
  );

`ifndef SYNTHESIS
  if (Words < 1) begin : gen_bad_words
    $error("Words must be at least 1, not %0d.", Words);
  end
`endif

endmodule
