// The second level of microcode. It runs the routine of each call, with no gap between two, and gives every
// core its instruction. A word of microcode has one address, so the cores cannot contend for the memory.
//
// Latency: 2 cycles from taking a call to its first word on `issue_o`; then a word a cycle.
// Back-pressure: `call_ready_o` is low during a routine, but for its last word. Nothing stalls a routine.
module coprocessor_decoder
  import coprocessor_pkg::*;
#(
    parameter int IssueBits      = 28,   // the instructions of all the cores
    parameter int OffsetBits     = 5,    // a slot has 2^OffsetBits words
    parameter int MicrocodeWords = 1024
) (
    input  logic                  clk_i,
    input  logic                  rst_i,
    input  logic                  key_start_i,      // a pulse: the microcode is stored from its start
    input  logic                  key_valid_i,      // a word of microcode is on `key_word_i`
    input  logic [          31:0] key_word_i,
    input  logic                  call_valid_i,
    output logic                  call_ready_o,
    input  call_t                 call_i,
    output logic                  busy_o,           // high for each word of a routine, a cycle ahead of `issue_o`
    output logic [ IssueBits-1:0] issue_o,          // core 0 in the low bits; zero while idle
    output logic [OffsetBits+6:0] addr_o,           // in the data memory, in words; a cycle after `issue_o`
    output logic [           2:0] activity_o,       // from bit 0: a product, a sum, a difference
    output logic [           2:0] activity_start_o  // a pulse as each activity starts
);

  localparam int AddrBits = $clog2(MicrocodeWords);

  shared_t shared;
  slot_t [2:0] slots_q;
  slot_t [3:0] bases;
  logic [IssueBits-1:0] issue;
  logic [AddrBits-1:0] addr, next_q;
  logic [OffsetBits+6:0] data_addr_q;
  logic first_q, unused_key_next;

  assign call_ready_o = !busy_o || shared.last;
  assign addr = call_ready_o ? AddrBits'({call_i.entry, 4'b0}) : next_q;
  assign bases = {slot_t'(0), slots_q};
  assign activity_o = busy_o ? 3'b1 << shared.activity : '0;
  assign activity_start_o = first_q ? activity_o : '0;

  always_ff @(posedge clk_i) begin
    next_q  <= addr + 1'b1;
    first_q <= call_ready_o;
    if (call_ready_o) {busy_o, slots_q} <= {call_valid_i, call_i.slots};
    if (rst_i) busy_o <= 1'b0;

    issue_o <= busy_o ? issue : '0;
    data_addr_q <= {bases[shared.base], OffsetBits'(0)} | $bits(addr_o)'(shared.offset);
    addr_o <= data_addr_q;
  end

  key_ram #(
      .Width(IssueBits + $bits(shared_t)),
      .Depth(MicrocodeWords)
  ) u_microcode (
      .*,
      .key_next_o(unused_key_next),
      .addr_i    (addr),
      .row_o     ({issue, shared})
  );

`ifndef SYNTHESIS
  if (IssueBits < 1) begin : gen_bad_issue_bits
    $error("IssueBits must be at least 1, not %0d.", IssueBits);
  end
  if (OffsetBits < 1) begin : gen_bad_offset_bits
    $error("OffsetBits must be at least 1, not %0d.", OffsetBits);
  end
  if (MicrocodeWords < 2) begin : gen_bad_microcode_words
    $error("MicrocodeWords must be at least 2, not %0d.", MicrocodeWords);
  end
`endif

endmodule
