// A part of the key in `Banks` memories, each with its own read port. key_loader gives the order of its words.
//
// Latency: 1 cycle from `addr_i` to `row_o`. A row can be addressed from 2 cycles after its last key word.
// Back-pressure: none; it takes a key word and an address in every cycle.
module key_ram #(
    parameter  int Width    = 32,                          // bits of a row
    parameter  int Depth    = 512,                         // rows of each bank
    parameter  int Banks    = 1,
    localparam int AddrBits = math_pkg::index_bits(Depth)
) (
    input  logic                           clk_i,
    input  logic                           key_start_i,  // comes before a key's first word; see key_loader
    input  logic                           key_valid_i,  // a key word is on `key_word_i`; it cannot be stalled
    input  logic [31:0]                    key_word_i,
    output logic                           key_next_o,   // this part is full: the word is for the next part of the key
    input  logic [Banks-1:0][AddrBits-1:0] addr_i,
    output logic [Banks-1:0][   Width-1:0] row_o         // undefined until the row is loaded
);

  logic [Banks-1:0] write;
  logic [AddrBits-1:0] write_addr;
  logic [Width-1:0] write_row;

  key_loader #(
      .Width(Width),
      .Depth(Depth),
      .Banks(Banks)
  ) u_loader (
      .clk_i,
      .start_i     (key_start_i),
      .valid_i     (key_valid_i),
      .word_i      (key_word_i),
      .next_valid_o(key_next_o),
      .write_o     (write),
      .addr_o      (write_addr),
      .row_o       (write_row)
  );

  for (genvar bank = 0; bank < Banks; bank++) begin : gen_banks
    ram #(
        .Width(Width),
        .Depth(Depth)
    ) u_ram (
        .clk_i,
        .write_i     (write[bank]),
        .write_addr_i(write_addr),
        .write_data_i(write_row),
        .read_addr_i (addr_i[bank]),
        .read_data_o (row_o[bank])
    );
  end

endmodule
