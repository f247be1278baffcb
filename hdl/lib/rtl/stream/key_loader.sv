// Gathers the words of a key packet into rows, and writes them to `Banks` memories of `Depth` rows:
// all of bank 0, then bank 1, and so on. Each row starts on a word, and comes low word first.
// Once full, it passes the words on, so the parts of a key form a chain.
//
// Latency: 1 cycle from a row's last word to `write_o`; 0 from `valid_i` to `next_valid_o`.
// Back-pressure: none; it takes a word in every cycle.
module key_loader #(
    parameter  int Width    = 32,                          // bits of a row
    parameter  int Depth    = 512,
    parameter  int Banks    = 1,
    localparam int AddrBits = math_pkg::index_bits(Depth)
) (
    input  logic                clk_i,
    input  logic                start_i,       // before the first word; also serves as the reset
    input  logic                valid_i,
    input  logic [        31:0] word_i,
    output logic                next_valid_o,  // the word is for the next part
    output logic [   Banks-1:0] write_o,       // a pulse for the bank that takes this row
    output logic [AddrBits-1:0] addr_o,        // with `write_o`
    output logic [   Width-1:0] row_o          // with `write_o`; if there is only one row, it holds until the next key
);

  localparam int RowWords = stream_pkg::words(Width);
  localparam int WordBits = math_pkg::index_bits(RowWords);

  logic [RowWords*32-1:0] row_q;
  logic [WordBits-1:0] word_q;
  logic [AddrBits-1:0] addr_q;
  logic [Banks:0] bank_q;  // one-hot; the top bit is "full"
  logic taking, row_ends, bank_ends;

  assign taking = valid_i && !bank_q[Banks];
  assign next_valid_o = valid_i && bank_q[Banks];
  assign row_ends = word_q == WordBits'(RowWords - 1);
  assign bank_ends = addr_q == AddrBits'(Depth - 1);
  assign row_o = row_q[Width-1:0];

  always_ff @(posedge clk_i) begin
    write_o <= '0;
    addr_o  <= addr_q;
    // A memory has taken its copy, so only a lone row needs holding; that keeps a wide enable simple.
    if (Depth * Banks == 1 ? taking : valid_i) row_q <= (RowWords * 32)'({word_i, row_q} >> 32);
    if (start_i) begin
      word_q <= '0;
      addr_q <= '0;
      bank_q <= (Banks + 1)'(1);
    end else if (taking) begin
      word_q <= row_ends ? '0 : word_q + 1'b1;
      if (row_ends) begin
        write_o <= bank_q[Banks-1:0];
        addr_q  <= bank_ends ? '0 : addr_q + 1'b1;
        if (bank_ends) bank_q <= bank_q << 1;
      end
    end
  end

`ifndef SYNTHESIS
  if (Width < 1 || Depth < 1 || Banks < 1) begin : gen_bad_size
    $error("Width, Depth and Banks must each be at least 1.");
  end
`endif

endmodule
