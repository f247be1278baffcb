// The CPU's RAM, which its instruction and data buses share. The data bus goes first. An access takes two cycles.
//
// Latency: 1 cycle from a request to its acknowledgement.
// Back-pressure: a bus holds its request until then. A fetch waits a cycle if a data access starts with it.
module cpu_memory #(
    parameter  int Words    = 4096,          // of 32 bits; every address counts words
    localparam int AddrBits = $clog2(Words)
) (
    input  logic                clk_i,
    input  logic                image_write_i,  // stores a word of the firmware; only while the CPU is stopped
    input  logic [AddrBits-1:0] image_addr_i,
    input  logic [        31:0] image_word_i,
    input  logic                fetch_i,        // a level: the instruction bus asks for a word
    input  logic [AddrBits-1:0] fetch_addr_i,
    output logic                fetch_ack_o,    // a pulse
    input  logic                data_i,         // a level: the data bus asks for an access
    input  logic [AddrBits-1:0] data_addr_i,
    input  logic [         3:0] data_write_i,   // a bit for each byte; zero for a read
    input  logic [        31:0] data_word_i,
    output logic                data_ack_o,     // a pulse
    output logic [        31:0] word_o          // the word read, with either acknowledgement
);

  logic data_turn;

  assign data_turn = data_i && !data_ack_o;

  always_ff @(posedge clk_i) begin
    data_ack_o  <= data_turn;
    fetch_ack_o <= fetch_i && !fetch_ack_o && !data_turn;
  end

  for (genvar lane = 0; lane < 4; lane++) begin : gen_bytes
    ram #(
        .Width(8),
        .Depth(Words)
    ) u_ram (
        .clk_i,
        .write_i     (image_write_i || data_turn && data_write_i[lane]),
        .write_addr_i(image_write_i ? image_addr_i : data_addr_i),
        .write_data_i(image_write_i ? image_word_i[8*lane+:8] : data_word_i[8*lane+:8]),
        .read_addr_i (data_turn ? data_addr_i : fetch_addr_i),
        .read_data_o (word_o[8*lane+:8])
    );
  end

`ifndef SYNTHESIS
  if (Words < 2) begin : gen_bad_words
    $error("Words must be at least 2, not %0d.", Words);
  end

  always_ff @(posedge clk_i) begin
    if (image_write_i) begin
      assert (!data_turn || data_write_i == '0)
      else $error("A store was lost to a word of the image. Stop the CPU before raising image_write_i.");
    end
  end
`endif

endmodule
