// The schedule of the compact signer: one command a cycle, the same for every key and every input.
//
// Variables are numbered: the digest's bytes, the constant 1, then u. Each sum is one run of variable b
// against the constant; a right-hand side starts that run at the digest, which applies L1^-1, and goes
// on through all the pairs of known variables.
//
// Latency: fixed by the parameters; rainbow_compact gives the count.
// Back-pressure: a request waits until the sequencer is idle and has loaded it. `result_valid_o` holds until
// `result_ready_i`. Nothing stalls the commands between.
module rainbow_compact_sequencer
  import rainbow_compact_pkg::*;
#(
    parameter int V1         = 17,  // vinegar variables of layer 1
    parameter int O1         = 12,  // oil variables of layer 1: the size of its system
    parameter int V2         = 1,   // new vinegar variables of layer 2
    parameter int O2         = 12,  // oil variables of layer 2
    parameter int Parts      = 4,   // sums that make up the signature
    parameter int IndexBits  = 7,   // of a variable's number
    parameter int ColumnBits = 6    // enough to count a system's columns, and the parts
) (
    input  logic                  clk_i,
    input  logic                  rst_i,
    input  logic                  request_valid_i,  // held, with the request, until `request_ready_o`
    output logic                  request_ready_o,  // a pulse, with the last OpLoad
    output logic                  result_valid_o,
    input  logic                  result_ready_i,
    output control_t              control_o,
    output logic [ IndexBits-1:0] a_o,              // with the command: the number of variable a
    output logic [ IndexBits-1:0] b_o,              // that of variable b; for OpExtract, of a pivot
    output logic [ColumnBits-1:0] column_o,         // with the command: a column of the system
    output logic [           5:0] activity_o        // from bit 0: load, layer 1, solve 1, layer 2, solve 2, L2^-1
);

  typedef logic [IndexBits-1:0] index_t;
  typedef logic [ColumnBits-1:0] column_t;

  localparam int One = O1 + O2;
  localparam index_t LastKnown1 = index_t'(One + V1);
  localparam index_t LastKnown2 = index_t'(One + V1 + O1 + V2);
  localparam index_t LastVariable = index_t'(One + V1 + O1 + V2 + O2);

  typedef enum logic [3:0] {
    Idle,
    Load,
    Matrix,
    RightSide,
    Pivot,
    Eliminate,
    Extract,
    Signature,
    Done
  } state_e;

  state_e state_q;
  logic [2:0] pause_q;  // empty cycles before the state starts
  logic running_q, second_q, first_q;
  index_t a_q, b_q, last_known;
  column_t column_q, step_q, oil;
  logic run_ends;

  assign last_known = second_q ? LastKnown2 : LastKnown1;
  assign oil = second_q ? column_t'(O2) : column_t'(O1);
  assign run_ends = b_q == (state_q == Signature ? LastVariable : last_known);

  assign request_ready_o = state_q == Load && a_q == LastKnown2;
  assign result_valid_o = state_q == Done && running_q;
  assign a_o = a_q;
  assign b_o = b_q;
  // While a pivot is being prepared the datapath goes on reading its column.
  assign column_o = state_q == Eliminate && !running_q ? step_q : column_q;

  always_comb begin
    control_o = '0;
    control_o.first = first_q || state_q == Eliminate;
    if (running_q) begin
      unique case (state_q)
        Load: control_o.op = OpLoad;
        Matrix, RightSide, Signature: control_o.op = OpTerm;
        Pivot: control_o.op = OpPivot;
        Eliminate: control_o.op = OpEliminate;
        Extract: control_o.op = OpExtract;
        default: control_o.op = OpNone;
      endcase
      control_o.to_matrix = state_q == Eliminate || state_q == Matrix && run_ends
          || state_q == RightSide && a_q == last_known;
      control_o.to_signature = state_q == Signature && run_ends;
    end
  end

  always_comb begin
    activity_o = '0;
    unique case (state_q)
      Load: activity_o[0] = 1'b1;
      Matrix, RightSide: activity_o[second_q?3 : 1] = 1'b1;
      Pivot, Eliminate, Extract: activity_o[second_q?4 : 2] = 1'b1;
      Signature: activity_o[5] = 1'b1;
      default: ;
    endcase
  end

  task automatic enter(state_e state, logic [2:0] pause);
    state_q   <= state;
    pause_q   <= pause;
    running_q <= pause == '0;
  endtask

  task automatic start_sum(index_t from);
    first_q <= 1'b1;
    a_q <= index_t'(One);
    b_q <= from;
  endtask

  always_ff @(posedge clk_i) begin
    if (!running_q) begin
      pause_q   <= pause_q - 1'b1;
      running_q <= pause_q == 3'd1;
    end else begin
      first_q <= 1'b0;
      b_q <= b_q + 1'b1;
      unique case (state_q)
        Idle: begin
          a_q <= '0;
          second_q <= 1'b0;
          column_q <= '0;
          if (request_valid_i) enter(Load, 0);
        end
        Load: begin
          a_q <= a_q + 1'b1;
          if (request_ready_o) begin
            start_sum(index_t'(One));
            enter(Matrix, 3'(DrainCycles));
          end
        end
        Matrix:
        if (run_ends) begin
          column_q <= column_q + 1'b1;
          if (column_q == oil - 1'b1) begin
            start_sum('0);
            enter(RightSide, 0);
          end else start_sum(index_t'(One));
        end
        RightSide:
        if (run_ends) begin
          a_q <= a_q + 1'b1;
          b_q <= a_q + 1'b1;
          if (a_q == last_known) begin
            column_q <= '0;
            enter(Pivot, 3'(DrainCycles));
          end
        end
        Pivot: begin
          step_q   <= column_q;
          column_q <= column_q + 1'b1;
          enter(Eliminate, 3'(PivotCycles - 1));
        end
        Eliminate: begin
          b_q <= '0;
          if (column_q != oil) column_q <= column_q + 1'b1;
          else if (step_q == oil - 1'b1) enter(Extract, 3'(DrainCycles));
          else begin
            column_q <= step_q + 1'b1;
            enter(Pivot, 3'(DrainCycles));
          end
        end
        Extract: begin
          a_q <= a_q + 1'b1;  // the right-hand side left it at the first oil variable
          if (column_t'(b_q) == step_q) begin
            second_q <= 1'b1;
            column_q <= '0;
            start_sum(index_t'(One));
            enter(second_q ? Signature : Matrix, 3'(DrainCycles));
          end
        end
        Signature:
        if (run_ends) begin
          column_q <= column_q + 1'b1;
          start_sum(index_t'(One));
          if (column_q == column_t'(Parts - 1)) enter(Done, 3'(DrainCycles));
        end
        default: if (result_ready_i) enter(Idle, 0);
      endcase
    end
    if (rst_i) enter(Idle, 0);
  end

endmodule
