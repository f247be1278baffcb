// An affine map over GF(2) whose input comes `Group` bits a cycle. The key has, for each piece, a table of
// what its values add to the output; the offset is part of the first.
//
// Latency: `done_o` follows the last piece by 3 cycles.
// Back-pressure: none. Leave at least one idle cycle between two inputs: it is what ends a sum.
module gf2_piece_sum #(
    parameter  int Pieces    = 4,
    parameter  int Group     = 4,                            // bits of a piece
    parameter  int Outputs   = 16,
    localparam int IndexBits = math_pkg::index_bits(Pieces)
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    input  logic                 key_start_i,  // comes before a key's first word; see key_loader
    input  logic                 key_valid_i,  // a key word is on `key_word_i`; it cannot be stalled
    input  logic [         31:0] key_word_i,
    output logic                 key_next_o,   // this part is full: the word is for the next part of the key
    input  logic                 valid_i,      // high without a gap, for the pieces in order
    input  logic [IndexBits-1:0] index_i,      // which piece this is, from 0
    input  logic [    Group-1:0] piece_i,
    output logic                 done_o,       // a pulse
    output logic [  Outputs-1:0] y_o           // holds from `done_o` until 2 cycles after the next first piece
);

  localparam int AddrBits = math_pkg::index_bits(Pieces << Group);

  logic [Outputs-1:0] term_d, term_q;
  logic [1:0] valid_q;
  logic clear_q;

  key_ram #(
      .Width(Outputs),
      .Depth(Pieces << Group)
  ) u_key (
      .*,
      .addr_i(AddrBits'({index_i, piece_i})),
      .row_o (term_d)
  );

  always_ff @(posedge clk_i) begin
    valid_q <= rst_i ? '0 : {valid_q[0], valid_i};
    clear_q <= valid_i && !valid_q[0];
    done_o  <= !rst_i && valid_q[1] && !valid_q[0];
    term_q  <= term_d;
    if (clear_q) y_o <= '0;
    else if (valid_q[1]) y_o <= y_o ^ term_q;
  end

`ifndef SYNTHESIS
  if (Pieces < 1 || Group < 1 || Outputs < 1) begin : gen_bad_size
    $error("Pieces, Group and Outputs must each be at least 1.");
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i && valid_i) begin
      assert (int'(index_i) < Pieces)
      else $error("index_i is %0d, but the key has tables for only %0d pieces.", index_i, Pieces);
    end
  end
`endif

endmodule
