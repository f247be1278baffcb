// Fetches the engine's program and runs its loops. Its only branch is over the digits of an exponent, and tests
// their position; their values only choose a row of the table. So no data can change the time taken.
//
// Latency: the first instruction comes 3 cycles after `run_i` rises. Each later one follows the pause of the one
// before.
// Back-pressure: `blocked_i` stops the fetching. Instructions already fetched still leave, so `instruction_o` is
// Nop from 2 cycles later.
module engine_sequencer
  import engine_pkg::*;
(
    input  logic         clk_i,
    input  logic         key_start_i,    // comes before a key's first word; see key_loader
    input  logic         key_valid_i,    // a key word is on `key_word_i`; it cannot be stalled
    input  logic [31:0]  key_word_i,
    output logic         key_next_o,     // this part is full: the word is for the next part of the key
    input  logic         run_i,          // a level; while it is low the sequencer is in reset, and keeps its program
    input  logic [10:0]  entry_i,        // the address of the first instruction; read while `run_i` is low
    input  logic         blocked_i,      // a level: a transfer is under way
    input  logic [ 3:0]  digit_i,        // the exponent's digit at `digit_index_o`
    output logic [ 9:0]  digit_index_o,
    output instruction_t instruction_o   // with the table's slots resolved
);

  localparam int AddrBits = $clog2(ProgramWords);

  instruction_t fetched, current_q;
  immediate_t immediate;
  logic [AddrBits-1:0] fetched_addr_q, next_addr_q;
  logic [3:0] pause_q;
  logic ready_q, advance, has_slots, jump_q, unused_immediate;

  // The last eight slots stand for the row of the table, in the first 128, that the digit chooses.
  function automatic logic [7:0] resolve(logic [7:0] slot, logic indexed);
    return indexed && slot[7:3] == '1 ? {1'b0, digit_i, slot[2:0]} : slot;
  endfunction

  assign has_slots = !(current_q.opcode inside {Digits, Point, Next});
  assign advance = ready_q && !blocked_i;
  assign immediate = instruction_o[23:0];
  assign unused_immediate = ^immediate;

  always_ff @(posedge clk_i) begin
    current_q <= fetched;
    if (advance) begin
      fetched_addr_q <= next_addr_q;
      next_addr_q <= next_addr_q + 1'b1;
      pause_q <= fetched.pause;
      ready_q <= fetched.pause == '0;
    end else begin
      current_q.opcode <= Nop;
      if (!ready_q) pause_q <= pause_q - 1'b1;
      if (pause_q == 4'd1) ready_q <= 1'b1;
    end

    instruction_o <= {
      current_q.opcode,
      current_q.pause,
      resolve(current_q.d, has_slots),
      resolve(current_q.a, has_slots),
      resolve(current_q.b, has_slots)
    };

    jump_q <= current_q.opcode == Next && digit_index_o != current_q[21:12];
    if (instruction_o.opcode == Point) digit_index_o <= immediate.count[9:0];
    if (jump_q) begin
      digit_index_o <= digit_index_o - 1'b1;
      fetched_addr_q <= immediate.address[AddrBits-1:0];
      next_addr_q <= immediate.address[AddrBits-1:0] + 1'b1;
    end

    if (!run_i) begin
      fetched_addr_q <= entry_i;
      next_addr_q <= entry_i + 1'b1;
      pause_q <= 4'd1;
      ready_q <= 1'b0;
      jump_q <= 1'b0;
      current_q.opcode <= Nop;
      instruction_o.opcode <= Nop;
    end
  end

  key_ram #(
      .Width($bits(instruction_t)),
      .Depth(ProgramWords)
  ) u_program (
      .*,
      .addr_i(advance ? next_addr_q : fetched_addr_q),
      .row_o (fetched)
  );

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (run_i && key_valid_i) begin
      assert (key_next_o)
      else $error("A word of the program arrived while it ran. Hold run_i low until it is loaded.");
    end
  end
`endif

endmodule
