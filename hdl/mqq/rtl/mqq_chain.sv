// The chain of left divisions, one a cycle: each quotient goes straight back into the table's address.
//
// Latency: the first piece of x comes 2 cycles after `start_i`, and the others follow one a cycle.
// Back-pressure: none. The next start may come `Pieces` + 1 cycles after the last, and no sooner.
module mqq_chain #(
    parameter  int Pieces    = 9,              // of 5 bits each
    localparam int IndexBits = $clog2(Pieces)
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  logic                   key_start_i,  // comes before a key's first word; see key_loader
    input  logic                   key_valid_i,  // a key word is on `key_word_i`; it cannot be stalled
    input  logic [31:0]            key_word_i,
    input  logic                   start_i,      // a pulse, which copies `y_i`
    input  logic [Pieces-1:0][4:0] y_i,
    output logic                   valid_o,      // high without a gap, for the pieces in order
    output logic [IndexBits-1:0]   index_o,      // which piece this is, from 0
    output logic [4:0]             piece_o
);

  logic [Pieces-2:0][2:0] schedule, schedule_q;
  logic [Pieces-1:0][4:0] y_q;
  logic [IndexBits-1:0] index;
  logic [4:0] quotient, piece;
  logic running, unused_last, first_q;

  assign piece = first_q ? y_q[0] : quotient;

  always_ff @(posedge clk_i) begin
    first_q <= start_i;
    y_q <= running ? y_q >> 5 : y_i;
    schedule_q <= running ? schedule_q >> 3 : schedule;
    valid_o <= running;
    index_o <= index;
    piece_o <= piece;
  end

  step_counter #(
      .Steps(Pieces)
  ) u_steps (
      .*,
      .running_o(running),
      .step_o   (index),
      .last_o   (unused_last)
  );

  mqq_quasigroups #(
      .Pieces(Pieces)
  ) u_quasigroups (
      .*,
      .schedule_o(schedule),
      .division_i({schedule_q[0], piece, y_q[1]}),
      .quotient_o(quotient)
  );

endmodule
