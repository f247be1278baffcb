// A part of the key in flip-flops, all readable at once. See key_loader.
module key_register #(
    parameter int Width = 32
) (
    input  logic             clk_i,
    input  logic             key_start_i,
    input  logic             key_valid_i,
    input  logic [     31:0] key_word_i,
    output logic             key_next_o,
    output logic [Width-1:0] value_o
);

  logic unused_write, unused_addr;

  key_loader #(
      .Width(Width),
      .Depth(1)
  ) u_loader (
      .clk_i,
      .start_i     (key_start_i),
      .valid_i     (key_valid_i),
      .word_i      (key_word_i),
      .next_valid_o(key_next_o),
      .write_o     (unused_write),
      .addr_o      (unused_addr),
      .row_o       (value_o)
  );

endmodule
