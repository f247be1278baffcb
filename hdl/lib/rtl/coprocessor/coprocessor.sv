// The multicore Montgomery coprocessor of Fan, Batina, Sakiyama and Verbauwhede (DATE 2008).
// Its host writes a command to register A, and gets an interrupt when it is done; reading A clears that.
// After a seek command, each write of B stores the next word, and each read of C fetches the next.
module coprocessor
  import coprocessor_pkg::*;
#(
    parameter int Cores          = 4,
    parameter int RegisterBits   = 6,
    parameter int OffsetBits     = 5,    // a slot has 2^OffsetBits words
    parameter int MicrocodeWords = 1024
) (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        read_i,
    input  logic        write_i,
    input  logic [ 1:0] register_i,
    input  logic [31:0] data_i,
    output logic [31:0] data_o,
    output logic        interrupt_o,
    output logic [ 2:0] activity_o,
    output logic [ 2:0] activity_start_o
);

  localparam int AddrBits = $bits(slot_t) + OffsetBits;

  seek_t seek;
  memory_e memory_q;
  call_t call;
  logic [Cores-1:0][4*RegisterBits+3:0] issue;
  logic [Cores-1:0][31:0] store_words;
  logic [Cores-1:0] stores;
  logic [AddrBits-1:0] core_addr, pointer_q, addr;
  logic [31:0] store_word;
  logic [1:0] draining_q;
  logic commanded, seeking, storing, call_valid, call_ready, sequencing, decoding, working_q, unused_address;

  assign seek = data_i;
  assign unused_address = ^seek.address;
  assign commanded = write_i && register_i == 2'd0;
  assign seeking = commanded && seek.kind == 2'b01;
  assign storing = write_i && register_i == 2'd1;
  assign addr = draining_q[1] ? core_addr : pointer_q;

  always_comb begin
    store_word = draining_q[1] ? '0 : data_i;
    for (int i = 0; i < Cores; i++) if (stores[i]) store_word |= store_words[i];
  end

  always_ff @(posedge clk_i) begin
    if (seeking) {memory_q, pointer_q} <= {seek.memory, seek.address[AddrBits-1:0]};
    else if (storing || read_i && register_i == 2'd2) pointer_q <= pointer_q + 1'b1;

    draining_q <= {draining_q[0], decoding};
    working_q <= sequencing || decoding;
    if (working_q && !sequencing && !decoding) interrupt_o <= 1'b1;
    if (rst_i || read_i && register_i == 2'd0) interrupt_o <= 1'b0;
  end

  coprocessor_sequencer u_sequencer (
      .clk_i,
      .rst_i,
      .key_start_i (seeking),
      .key_valid_i (storing && memory_q == Sequences),
      .key_word_i  (data_i),
      .start_i     (commanded && !seeking),
      .command_i   (data_i),
      .busy_o      (sequencing),
      .call_valid_o(call_valid),
      .call_ready_i(call_ready),
      .call_o      (call)
  );

  coprocessor_decoder #(
      .IssueBits     ($bits(issue)),
      .OffsetBits    (OffsetBits),
      .MicrocodeWords(MicrocodeWords)
  ) u_decoder (
      .*,
      .key_start_i (seeking),
      .key_valid_i (storing && memory_q == Microcode),
      .key_word_i  (data_i),
      .call_valid_i(call_valid),
      .call_ready_o(call_ready),
      .call_i      (call),
      .busy_o      (decoding),
      .issue_o     (issue),
      .addr_o      (core_addr)
  );

  // One address for reading and writing: a single port.
  ram #(
      .Width(32),
      .Depth(1 << AddrBits)
  ) u_data (
      .clk_i,
      .write_i     (stores != '0 || storing && memory_q == Data),
      .write_addr_i(addr),
      .write_data_i(store_word),
      .read_addr_i (addr),
      .read_data_o (data_o)
  );

  for (genvar i = 0; i < Cores; i++) begin : gen_cores
    coprocessor_core #(
        .RegisterBits(RegisterBits)
    ) u_core (
        .clk_i,
        .rst_i,
        .instruction_i(issue[i]),
        .store_o      (stores[i]),
        .store_word_o (store_words[i]),
        .load_word_i  (data_o)
    );
  end

endmodule
