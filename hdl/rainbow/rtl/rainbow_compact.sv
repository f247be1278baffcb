// Rainbow signing on one row of multipliers, one for each oil variable of the larger layer.
// Every attempt takes the same time. If either system is singular, the reply is a bare refusal.
//
// Latency: in cycles from a request's last word to its reply's first, KeyColumns + N + O1 + 10 M + 34, plus o
// (o + 1) / 2 for each layer's o oil variables.
// Back-pressure: one operation at a time, and its result waits for the last reply to leave. `in_ready_o` is low
// from a request's last word until its bytes are loaded.
module rainbow_compact
  import gf256_pkg::*;
  import rainbow_compact_pkg::*;
#(
    parameter int Polynomial = 'h14d,  // the field's; bit i is the coefficient of x^i
    parameter int V1         = 17,     // vinegar variables of layer 1
    parameter int O1         = 12,     // oil variables of layer 1: the size of its system
    parameter int V2         = 1,      // new vinegar variables of layer 2
    parameter int O2         = 12      // oil variables of layer 2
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
    output logic [ 5:0] activity_o,       // from bit 0: load, layer 1, solve 1, layer 2, solve 2, L2^-1
    output logic [ 5:0] activity_start_o  // a pulse as each activity starts
);

  localparam int M = O1 + O2;
  localparam int N = V1 + O1 + V2 + O2;
  localparam int Lanes = math_pkg::max(O1, O2);
  localparam int Parts = math_pkg::ceil_div(N, Lanes);
  localparam int Variables = M + 1 + N;
  localparam int KeyColumns = layer_columns(V1, O1, M) + layer_columns(V1 + O1 + V2, O2, M) + Parts * (N + 1);
  localparam int VinegarAt = 4 * stream_pkg::words(8 * M);  // in bytes, within the request

  localparam int IndexBits = math_pkg::index_bits(Variables);
  localparam int ColumnBits = math_pkg::index_bits(Lanes + 1);
  localparam int CounterBits = math_pkg::max(ColumnBits, math_pkg::index_bits(Parts));
  localparam int KeyBits = math_pkg::index_bits(KeyColumns);

  logic key_start, key_valid, unused_key_next, column_next;
  logic [31:0] key_word;
  logic [KeyBits-1:0] key_addr_q;
  element_t [Lanes-1:0] key_column, sum;

  logic request_valid, request_ready, result_valid, result_ready, part_valid, singular, refused_q;
  element_t [VinegarAt+V1+V2-1:0] request;
  element_t [Variables-1:0] initial_values;
  element_t [Parts*Lanes-1:0] signature_q;

  control_t control;
  logic [IndexBits-1:0] a, b;
  logic [CounterBits-1:0] column;
  logic unused_bits;

  assign initial_values = {
    {O2{8'd0}}, request[VinegarAt+V1+:V2], {O1{8'd0}}, request[VinegarAt+:V1], 8'd1, request[0+:M]
  };
  assign unused_bits = ^{request, column};

  always_ff @(posedge clk_i) begin
    if (request_ready) key_addr_q <= '0;
    else if (column_next) key_addr_q <= key_addr_q + 1'b1;
    refused_q <= !request_ready && (refused_q || singular);
    if (part_valid) signature_q <= {sum, signature_q[Parts*Lanes-1:Lanes]};
  end

  stream_port #(
      .Operation  (1),
      .KeyWords   (KeyColumns * stream_pkg::words(8 * Lanes)),
      .RequestBits($bits(request)),
      .ResultBits (8 * N)
  ) u_port (
      .*,
      .key_start_o     (key_start),
      .key_valid_o     (key_valid),
      .key_word_o      (key_word),
      .request_valid_o (request_valid),
      .request_ready_i (request_ready),
      .request_o       (request),
      .result_valid_i  (result_valid),
      .result_ready_o  (result_ready),
      .result_i        (signature_q[N-1:0]),
      .result_refused_i(refused_q)
  );

  key_ram #(
      .Width(8 * Lanes),
      .Depth(KeyColumns)
  ) u_key (
      .clk_i,
      .key_start_i(key_start),
      .key_valid_i(key_valid),
      .key_word_i (key_word),
      .key_next_o (unused_key_next),
      .addr_i     (key_addr_q),
      .row_o      (key_column)
  );

  rainbow_compact_sequencer #(
      .V1        (V1),
      .O1        (O1),
      .V2        (V2),
      .O2        (O2),
      .Parts     (Parts),
      .IndexBits (IndexBits),
      .ColumnBits(CounterBits)
  ) u_sequencer (
      .clk_i,
      .rst_i,
      .request_valid_i(request_valid),
      .request_ready_o(request_ready),
      .result_valid_o (result_valid),
      .result_ready_i (result_ready),
      .control_o      (control),
      .a_o            (a),
      .b_o            (b),
      .column_o       (column),
      .activity_o
  );

  rainbow_compact_datapath #(
      .Polynomial(Polynomial),
      .Lanes     (Lanes),
      .Variables (Variables)
  ) u_datapath (
      .clk_i,
      .rst_i,
      .control_i   (control),
      .a_i         (a),
      .b_i         (b),
      .column_i    (ColumnBits'(column)),
      .load_i      (initial_values[a]),
      .key_next_o  (column_next),
      .key_i       (key_column),
      .sum_o       (sum),
      .part_valid_o(part_valid),
      .singular_o  (singular)
  );

  activity_starts #(
      .Count(6)
  ) u_starts (
      .clk_i,
      .activity_i(activity_o),
      .start_o   (activity_start_o)
  );

endmodule
