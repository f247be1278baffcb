// A whole core that evaluates a public quadratic map over GF(2): the encryptor of PMI+ and of MQQ.
// The next plaintext arrives, and the last ciphertext leaves, while a block is being summed.
//
// Latency: that of gf2_quadratic plus 2 cycles, from a request's last word to its reply's first.
// Back-pressure: `in_ready_o` is low while a whole request waits for the evaluator. A stalled reply holds back the
// next result, and that the next batch.
module gf2_encryptor #(
    parameter int Variables = 84,   // bits of a plaintext
    parameter int Outputs   = 98,   // bits of a ciphertext
    parameter int Columns   = 8,    // monomials summed in a cycle
    parameter int Group     = 1,    // columns that share a table; see gf2_table_sum
    parameter int Batch     = 1,    // blocks that share each read; only if `Group` is 1
    parameter bit Pipelined = 1'b0  // registers behind the memories and inside the sum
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
    output logic        activity_o,       // high for each step that joins the sum
    output logic        activity_start_o  // a pulse as each activity starts
);

  logic key_start, key_valid, x_valid, x_ready, y_valid, y_ready;
  logic [31:0] key_word;
  logic [Variables-1:0] x;
  logic [Outputs-1:0] y;

  stream_port #(
      .Operation  (1),
      .KeyWords   (quadratic_pkg::gf2_key_words(Variables, Outputs, Columns, Group)),
      .RequestBits(Variables),
      .ResultBits (Outputs),
      .InFlight   (2 * Batch)
  ) u_port (
      .*,
      .key_start_o     (key_start),
      .key_valid_o     (key_valid),
      .key_word_o      (key_word),
      .request_valid_o (x_valid),
      .request_ready_i (x_ready),
      .request_o       (x),
      .result_valid_i  (y_valid),
      .result_ready_o  (y_ready),
      .result_i        (y),
      .result_refused_i(1'b0)
  );

  gf2_quadratic #(
      .Variables(Variables),
      .Outputs  (Outputs),
      .Columns  (Columns),
      .Group    (Group),
      .Batch    (Batch),
      .Pipelined(Pipelined)
  ) u_map (
      .clk_i,
      .rst_i,
      .key_start_i(key_start),
      .key_valid_i(key_valid),
      .key_word_i (key_word),
      .x_valid_i  (x_valid),
      .x_ready_o  (x_ready),
      .x_i        (x),
      .y_valid_o  (y_valid),
      .y_ready_i  (y_ready),
      .y_o        (y),
      .summing_o  (activity_o)
  );

  activity_starts u_starts (
      .clk_i,
      .activity_i(activity_o),
      .start_o   (activity_start_o)
  );

endmodule
