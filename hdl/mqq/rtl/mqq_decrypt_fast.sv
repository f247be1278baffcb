// MQQ decryption at a piece a cycle, with two blocks in flight. The front applies T^-1 by table and undoes
// Dob. The back runs the divisions, and adds each quotient's share of S^-1 as soon as it appears.
//
// Latency: 2 N / 5 + 10 cycles from a request's last word to its reply's first.
// Back-pressure: each half keeps its block until the next stage is free. `in_ready_o` is low while a whole request
// waits for the front.
module mqq_decrypt_fast #(
    parameter int N = 160  // bits of a block: a multiple of 5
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
    output logic [ 1:0] activity_o,       // from bit 0: the front holds a block, the back holds one
    output logic [ 1:0] activity_start_o  // a pulse as each activity starts
);

  localparam int Pieces = N / 5;
  localparam int KeyWords = 2 * 32 * Pieces * stream_pkg::words(N) + stream_pkg::words(3 * (Pieces - 1)) + 2 ** 13;

  logic key_start;
  logic [2:0] key_valid;  // for T^-1, S^-1, the chain
  logic [31:0] key_word;
  logic [N-1:0] ciphertext, mixed, y, plaintext;
  logic request_valid, front_starts, front_done, front_busy_q, front_full_q;
  logic back_starts, back_done, back_busy_q, back_full_q, result_valid, result_ready;
  logic piece_valid;
  logic [$clog2(Pieces)-1:0] piece_index;
  logic [4:0] piece;

  assign front_starts = request_valid && !front_busy_q;
  assign back_starts = front_full_q && !back_busy_q;
  assign result_valid = back_done || back_full_q;
  assign activity_o = {back_busy_q, front_busy_q};

  always_ff @(posedge clk_i) begin
    front_busy_q <= front_starts || front_busy_q && !back_starts;
    front_full_q <= front_done || front_full_q && !back_starts;
    back_busy_q  <= back_starts || back_busy_q && !(result_valid && result_ready);
    back_full_q  <= result_valid && !result_ready;
    if (rst_i) {front_busy_q, front_full_q, back_busy_q, back_full_q} <= '0;
  end

  stream_port #(
      .Operation  (2),
      .KeyWords   (KeyWords),
      .RequestBits(N),
      .ResultBits (N),
      .InFlight   (2)
  ) u_port (
      .*,
      .key_start_o     (key_start),
      .key_valid_o     (key_valid[0]),
      .key_word_o      (key_word),
      .request_valid_o (request_valid),
      .request_ready_i (!front_busy_q),
      .request_o       (ciphertext),
      .result_valid_i  (result_valid),
      .result_ready_o  (result_ready),
      .result_i        (plaintext),
      .result_refused_i(1'b0)
  );

  gf2_table_map #(
      .Inputs (N),
      .Outputs(N),
      .Group  (5)
  ) u_t_inverse (
      .clk_i,
      .rst_i,
      .key_start_i(key_start),
      .key_valid_i(key_valid[0]),
      .key_word_i (key_word),
      .key_next_o (key_valid[1]),
      .start_i    (front_starts),
      .x_i        (ciphertext),
      .done_o     (front_done),
      .y_o        (mixed)
  );

  mqq_dobbertin #(
      .Pieces(Pieces)
  ) u_dobbertin (
      .clk_i,
      .y_i(mixed),
      .y_o(y)
  );

  mqq_chain #(
      .Pieces(Pieces)
  ) u_chain (
      .clk_i,
      .rst_i,
      .key_start_i(key_start),
      .key_valid_i(key_valid[2]),
      .key_word_i (key_word),
      .start_i    (back_starts),
      .y_i        (y),
      .valid_o    (piece_valid),
      .index_o    (piece_index),
      .piece_o    (piece)
  );

  gf2_piece_sum #(
      .Pieces (Pieces),
      .Group  (5),
      .Outputs(N)
  ) u_s_inverse (
      .clk_i,
      .rst_i,
      .key_start_i(key_start),
      .key_valid_i(key_valid[1]),
      .key_word_i (key_word),
      .key_next_o (key_valid[2]),
      .valid_i    (piece_valid),
      .index_i    (piece_index),
      .piece_i    (piece),
      .done_o     (back_done),
      .y_o        (plaintext)
  );

  activity_starts #(
      .Count(2)
  ) u_starts (
      .clk_i,
      .activity_i(activity_o),
      .start_o   (activity_start_o)
  );

endmodule
