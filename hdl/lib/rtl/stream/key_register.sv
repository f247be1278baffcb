// A part of the key in flip-flops, all readable at once. See key_loader.
//
// Latency: `value_o` is complete 1 cycle after its last key word.
// Back-pressure: none; it takes a key word in every cycle.
module key_register #(
    parameter int Width = 32
) (
    input  logic             clk_i,
    input  logic             key_start_i,  // comes before a key's first word; see key_loader
    input  logic             key_valid_i,  // a key word is on `key_word_i`; it cannot be stalled
    input  logic [     31:0] key_word_i,
    output logic             key_next_o,   // this part is full: the word is for the next part of the key
    output logic [Width-1:0] value_o       // shifts in, low word first, and then holds until the next key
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
