// The paper's multiplier, alone on the streams.
//
// Latency: ceil(97 / Digit) + 2 cycles from a request's last word to its reply's first.
// Back-pressure: one operation at a time. `in_ready_o` is low while it runs, and the next waits until its reply has
// begun.
module eta_t_multiply
  import gf3_pkg::*;
#(
    parameter int Digit = 3  // trits that the multiplier takes in a cycle
) (
    input  logic        clk_i,
    input  logic        rst_i,
    // The streams of packets: see docs/interface.md.
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  logic [31:0] in_data_i,
    input  logic        in_last_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [31:0] out_data_o,
    output logic        out_last_o
);

  logic [1:0][223:0] request;
  logic [31:0] unused_key_word;
  logic start, done, unused_busy, unused_key_start, unused_key_valid, unused_padding;
  element_t product;

  assign unused_padding = ^request;

  serial_port #(
      .Operation  (1),
      .RequestBits($bits(request)),
      .ResultBits ($bits(product))
  ) u_port (
      .*,
      .key_start_o(unused_key_start),
      .key_valid_o(unused_key_valid),
      .key_word_o (unused_key_word),
      .start_o    (start),
      .request_o  (request),
      .done_i     (done),
      .result_i   (to_trits(product)),
      .refused_i  (1'b0)
  );

  gf3_serial_multiplier #(
      .Digit(Digit)
  ) u_multiplier (
      .clk_i,
      .rst_i,
      .start_i  (start),
      .a_i      (from_trits(request[0][193:0])),
      .b_i      (from_trits(request[1][193:0])),
      .busy_o   (unused_busy),
      .done_o   (done),
      .product_o(product)
  );

endmodule
