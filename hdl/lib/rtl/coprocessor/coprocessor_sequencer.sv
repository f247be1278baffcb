// The first level of microcode. It turns a command into calls of field operations: one, or a stored sequence.
//
// Latency: 1 cycle from `start_i` to a lone call, or 3 to the first of a sequence. Each later call comes 2 cycles
// after the one before is taken.
// Back-pressure: a call waits for `call_ready_i`. A command cannot be stalled, so it must not come while `busy_o`
// is high.
module coprocessor_sequencer
  import coprocessor_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        key_start_i,   // a pulse: the next words are stored from the start of the sequences
    input  logic        key_valid_i,   // a step_t is on `key_word_i`
    input  logic [31:0] key_word_i,
    input  logic        start_i,       // a pulse, which copies `command_i`
    input  command_t    command_i,
    output logic        busy_o,        // high until the command's last call is taken
    output logic        call_valid_o,
    input  logic        call_ready_i,
    output call_t       call_o
);

  slot_t [2:0] bases_q;
  step_t step;
  logic [9:0] addr_q;
  logic running_q, fetched_q, unused_key_next;

  assign busy_o = running_q || call_valid_o;

  function automatic slot_t resolve(logic [7:0] operand);
    return operand[7] ? bases_q[operand[6:5]] + slot_t'(operand[4:0]) : operand[6:0];
  endfunction

  always_ff @(posedge clk_i) begin
    fetched_q <= running_q;
    if (call_ready_i) call_valid_o <= 1'b0;
    if (start_i) begin
      bases_q <= {command_i.d, command_i.a, command_i.b};
      addr_q <= command_i.entry;
      running_q <= command_i.is_sequence;
      call_valid_o <= !command_i.is_sequence;
      call_o <= {command_i.entry[6:0], command_i.d, command_i.a, command_i.b};
    end else if (running_q && fetched_q && !call_valid_o) begin
      addr_q <= addr_q + 1'b1;
      running_q <= !step.last;
      call_valid_o <= 1'b1;
      call_o <= {step.entry, resolve(step.operands[2]), resolve(step.operands[1]), resolve(step.operands[0])};
    end
    if (rst_i) {running_q, call_valid_o} <= '0;
  end

  key_ram #(
      .Width($bits(step_t)),
      .Depth(SequenceWords)
  ) u_sequences (
      .*,
      .key_next_o(unused_key_next),
      .addr_i    (addr_q),
      .row_o     (step)
  );

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i && start_i) begin
      assert (!running_q && (!call_valid_o || call_ready_i))
      else $error("A command overwrote one whose calls had not all been taken. Wait until busy_o is low.");
    end
  end
`endif

endmodule
