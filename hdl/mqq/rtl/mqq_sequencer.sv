// The paper's sequencer: a register for each piece, two multiplexers that fetch a division's operands, the
// quasigroups' tables, and a demultiplexer that stores the quotient. A division takes three cycles: fetch,
// look up, store. It copies `y_i` at `start_i`; `done_o` comes 3 (Pieces - 1) + 1 cycles later.
module mqq_sequencer #(
    parameter int Pieces = 9
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  logic                   key_start_i,
    input  logic                   key_valid_i,
    input  logic [31:0]            key_word_i,
    input  logic                   start_i,
    input  logic [Pieces-1:0][4:0] y_i,
    output logic                   running_o,
    output logic                   done_o,
    output logic [Pieces-1:0][4:0] x_o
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
