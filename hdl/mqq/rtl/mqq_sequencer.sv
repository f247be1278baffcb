// The paper's sequencer: a register for each piece, two multiplexers that fetch a division's operands, the
// quasigroups' tables, and a demultiplexer that stores the quotient. A division takes three cycles: fetch,
// look up, store.
//
// Latency: 3 (Pieces - 1) + 1 cycles from `start_i` to `done_o`.
// Back-pressure: none. Do not start it again before `done_o`.
module mqq_sequencer #(
    parameter int Pieces = 9  // of 5 bits each
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  logic                   key_start_i,  // comes before a key's first word; see key_loader
    input  logic                   key_valid_i,  // a key word is on `key_word_i`; it cannot be stalled
    input  logic [31:0]            key_word_i,
    input  logic                   start_i,      // a pulse, which copies `y_i`
    input  logic [Pieces-1:0][4:0] y_i,
    output logic                   running_o,    // high between `start_i` and `done_o`
    output logic                   done_o,       // a pulse
    output logic [Pieces-1:0][4:0] x_o           // holds from `done_o` until the next start
);

  localparam int IndexBits = $clog2(Pieces);

  logic [2:0] phase_q;  // one-hot: fetch, look up, store
  logic [IndexBits-1:0] index_q, previous_q;
  logic [Pieces-2:0][2:0] schedule;
  logic [12:0] addr_q;
  logic [4:0] quotient;
  logic last;

  assign running_o = phase_q != '0;
  assign last = index_q == IndexBits'(Pieces - 1);

  always_ff @(posedge clk_i) begin
    phase_q <= rst_i ? '0 : {phase_q[1:0], start_i || phase_q[2] && !last};
    done_o  <= !rst_i && phase_q[2] && last;
    addr_q  <= {schedule[$clog2(Pieces-1)'(previous_q)], x_o[previous_q], x_o[index_q]};
    if (start_i) begin
      x_o <= y_i;
      previous_q <= '0;
      index_q <= IndexBits'(1);
    end else if (phase_q[2]) begin
      x_o[index_q] <= quotient;
      previous_q <= index_q;
      index_q <= index_q + 1'b1;
    end
  end

  mqq_quasigroups #(
      .Pieces(Pieces)
  ) u_quasigroups (
      .*,
      .schedule_o(schedule),
      .division_i(addr_q),
      .quotient_o(quotient)
  );

endmodule
