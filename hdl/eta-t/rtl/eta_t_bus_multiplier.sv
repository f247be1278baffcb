// The multiplier as a device: words 0 to 6 are a, and 8 to 14 are b, whose last starts it. Reading 0 to 6 gives
// the product. Every access waits while it runs.
//
// Latency: the product can be read ceil(97 / Digit) + 1 cycles after the write of word 14.
// Back-pressure: `wait_o` is high until then, and the bus must hold its access.
module eta_t_bus_multiplier
  import gf3_pkg::*;
#(
    parameter int Digit = 3  // trits that the multiplier takes in a cycle
) (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        write_i,  // held until `wait_o` is low
    input  logic [ 3:0] addr_i,   // in words; gf3_pkg::from_words gives their layout
    input  logic [31:0] data_i,
    output logic [31:0] data_o,   // the product's word at `addr_i`, in the same cycle
    output logic        wait_o
);

  logic [1:0][6:0][31:0] operands_q;
  logic start_q, writing, unused_done, unused_padding;
  element_t product;

  assign writing = write_i && !wait_o;
  assign unused_padding = ^operands_q;
  assign data_o = word_of(product, addr_i[2:0]);

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 14; i++) if (writing && addr_i == 4'(i + i / 7)) operands_q[i/7][i%7] <= data_i;
    start_q <= writing && addr_i == 4'd14 && !rst_i;
  end

  gf3_serial_multiplier #(
      .Digit(Digit)
  ) u_multiplier (
      .clk_i,
      .rst_i,
      .start_i  (start_q),
      .a_i      (from_words(194'(operands_q[0]))),
      .b_i      (from_words(194'(operands_q[1]))),
      .busy_o   (wait_o),
      .done_o   (unused_done),
      .product_o(product)
  );

endmodule
