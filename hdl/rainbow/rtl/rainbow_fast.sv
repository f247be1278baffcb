// Rainbow signing on one pipelined array that both builds and solves the systems, in constant time.
//
// The key is a program with a line for each cycle, which schedule_fast.py writes. A step multiplies one
// common variable by a variable for each column. Column j reaches only the constant and every
// (Lanes + 1)-th variable from j, which keeps the multiplexers small; the schedule packs the terms to suit.
// The last column also reaches the common variable, for its square.
//
// Latency: `Lines` + 5 cycles from a request's last word to its reply's first.
// Back-pressure: one operation at a time. `in_ready_o` is low while it runs, and the next waits until its reply has
// begun.
module rainbow_fast
  import gf256_pkg::*;
  import rainbow_fast_pkg::*;
#(
    parameter int Polynomial = 'h14d,  // the field's; bit i is the coefficient of x^i
    parameter int V1         = 17,     // vinegar variables of layer 1
    parameter int O1         = 12,     // oil variables of layer 1: the size of its system
    parameter int V2         = 1,      // new vinegar variables of layer 2
    parameter int O2         = 12,     // oil variables of layer 2
    parameter int Lines      = 256     // of the program
) (
    input  logic        clk_i,
    input  logic        rst_i,
    // The streams of packets: see docs/interface.md.
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  logic [31:0] in_data_i,
    input  logic        in_last_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [31:0] out_data_o,
    output logic        out_last_o,
    output logic [ 4:0] activity_o,       // set by the program, in the order of the manifest's `activities`
    output logic [ 4:0] activity_start_o  // a pulse as each activity starts
);

  localparam int M = O1 + O2;
  localparam int N = V1 + V2 + M;
  localparam int Lanes = math_pkg::max(O1, O2);
  localparam int Columns = Lanes + 1;
  localparam int Parts = math_pkg::ceil_div(N, Lanes);
  localparam int Known = 1 + N - O2;  // the variables that can be the common one
  localparam int Blocks = math_pkg::ceil_div(1 + N + M, Columns);

  typedef struct packed {
    logic [4:0] activity;
    command_t command;
    logic [$clog2(Known)-1:0] common;
    logic [Columns-1:0][$clog2(Blocks+2)-1:0] blocks;  // then the constant, then the common variable
  } line_t;

  logic key_start, key_valid, unused_key_next, start, unused_running, last, done, singular, refused_q;
  logic [31:0] key_word;
  logic [$clog2(Lines)-1:0] counter;
  line_t line_d, line_q;
  element_t [Columns-1:0][Lanes-1:0] vectors;  // they skip `line_q`, so they are stored a line later

  element_t [4*stream_pkg::words(8*M)+V1+V2-1:0] request;
  element_t [N+M:0] variables;
  element_t [Known-1:0] known;
  element_t [Blocks-1:0][Columns-1:0] blocks;
  element_t [O1-1:0] oil1_q;
  element_t [O2-1:0] oil2_q;
  element_t common;
  element_t [Columns-1:0] own;
  element_t [Lanes-1:0] total, solution;
  element_t [Parts*Lanes-1:0] signature_q;

  assign known = variables[Known-1:0];
  assign blocks = (8 * Blocks * Columns)'(variables);
  assign common = known[line_q.common];
  assign activity_o = line_q.activity;

  // Between operations line 0 runs again and again, so it holds no command.
  always_ff @(posedge clk_i) begin
    line_q <= line_d;
    if (line_q.command.keep1) oil1_q <= solution[Lanes-1-:O1];
    if (line_q.command.keep2) oil2_q <= solution[Lanes-1-:O2];
    if (line_q.command.emit) signature_q <= {total, signature_q[Parts*Lanes-1:Lanes]};
    refused_q <= !start && (refused_q || singular);
  end

  for (genvar j = 0; j < Columns; j++) begin : gen_own
    element_t [Blocks+1:0] reachable;
    always_comb begin
      for (int block = 0; block < Blocks; block++) reachable[block] = blocks[block][j];
      reachable[Blocks]   = 8'd1;
      reachable[Blocks+1] = j == Lanes ? common : 8'd1;
    end
    assign own[j] = reachable[line_q.blocks[j]];
  end

  serial_port #(
      .Operation  (1),
      .KeyWords   (Lines * stream_pkg::words($bits(line_t) + $bits(vectors))),
      .RequestBits($bits(request)),
      .ResultBits (8 * N)
  ) u_port (
      .*,
      .key_start_o(key_start),
      .key_valid_o(key_valid),
      .key_word_o (key_word),
      .start_o    (start),
      .request_o  (request),
      .done_i     (done),
      .result_i   (signature_q[N-1:0]),
      .refused_i  (refused_q)
  );

  step_counter #(
      .Steps(Lines)
  ) u_counter (
      .clk_i,
      .rst_i,
      .start_i  (start),
      .running_o(unused_running),
      .step_o   (counter),
      .last_o   (last)
  );

  delay #(
      .Cycles(3)  // the memory, `line_q`, and the last line itself
  ) u_done (
      .clk_i,
      .rst_i,
      .data_i(last),
      .data_o(done)
  );

  key_ram #(
      .Width($bits(line_t) + $bits(vectors)),
      .Depth(Lines)
  ) u_program (
      .clk_i,
      .key_start_i(key_start),
      .key_valid_i(key_valid),
      .key_word_i (key_word),
      .key_next_o (unused_key_next),
      .addr_i     (counter),
      .row_o      ({line_d, vectors})
  );

  rainbow_variables #(
      .V1(V1),
      .O1(O1),
      .V2(V2),
      .O2(O2)
  ) u_variables (
      .request_i  (request),
      .oil1_i     (oil1_q),
      .oil2_i     (oil2_q),
      .variables_o(variables)
  );

  rainbow_fast_array #(
      .Polynomial(Polynomial),
      .Lanes     (Lanes)
  ) u_array (
      .clk_i,
      .command_i (line_q.command),
      .common_i  (common),
      .own_i     (own),
      .vectors_i (vectors),
      .total_o   (total),
      .solution_o(solution),
      .singular_o(singular)
  );

  activity_starts #(
      .Count(5)
  ) u_starts (
      .clk_i,
      .activity_i(activity_o),
      .start_o   (activity_start_o)
  );

endmodule
