// The multicore Montgomery coprocessor of Fan, Batina, Sakiyama and Verbauwhede (DATE 2008).
// Its host writes a command to register A, and gets an interrupt when it is done; reading A clears that.
// After a seek command, each write of B stores the next word, and each read of C fetches the next.
//
// Latency: a command for one routine of n words of microcode raises `interrupt_o` n + 3 cycles after its write.
// `data_o` follows a seek, or a read of C, by 2.
// Back-pressure: none; an access never waits. So the host must wait for the interrupt before it uses the
// coprocessor again.
module coprocessor
  import coprocessor_pkg::*;
#(
    parameter int Cores          = 4,    // that share a modular product
    parameter int RegisterBits   = 6,    // a core has 2^RegisterBits registers
    parameter int OffsetBits     = 5,    // a slot has 2^OffsetBits words
    parameter int MicrocodeWords = 1024
) (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        read_i,           // one cycle for each access
    input  logic        write_i,          // one cycle for each access
    input  logic [ 1:0] register_i,       // 0 is A, 1 is B, 2 is C
    input  logic [31:0] data_i,           // with `write_i`; for A, a command_t or a seek_t
    output logic [31:0] data_o,           // the word that a read of C fetches
    output logic        interrupt_o,      // a level
    output logic [ 2:0] activity_o,       // from bit 0: a product, a sum, a difference
    output logic [ 2:0] activity_start_o  // a pulse as each activity starts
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

`ifndef SYNTHESIS
  if (Cores < 1) begin : gen_bad_cores
    $error("Cores must be at least 1, not %0d.", Cores);
  end
  // A seek's address has 28 bits, of which the slot takes 7.
  if (OffsetBits < 1 || OffsetBits > 21) begin : gen_bad_offset_bits
    $error("OffsetBits must be 1 to 21, not %0d.", OffsetBits);
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i && storing && memory_q == Data) begin
      assert (!draining_q[1])
      else $error("Register B was written while the cores had the data memory. Wait for the interrupt.");
    end
  end
`endif

endmodule
