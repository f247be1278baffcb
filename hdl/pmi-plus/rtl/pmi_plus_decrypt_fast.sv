// PMI+ decryption in constant time: every guess is tried, and the plus equations are always evaluated
// `Checks` times. Only if none of that many survivors matches, and there are more, does it go on for longer.
// It computes in a sparse field; the driver folds the change of basis into the key's maps.
//
// Latency: in cycles from a request's last word to its reply's first, ceil((N + A) / 4) + ceil(N / 4) + 9, plus that
// of pmi_plus_guesses, plus quadratic_pkg::steps + 8 for each evaluation of the plus equations.
// Back-pressure: one operation at a time. `in_ready_o` is low while it runs, and the next waits until its reply has
// begun.
module pmi_plus_decrypt_fast #(
    parameter int         N       = 20,          // the degree of the field
    parameter int         Theta   = 4,           // the central map raises to the power 2^Theta + 1
    parameter int         R       = 3,           // the dimension of the perturbation
    parameter int         A       = 6,           // plus equations: the ciphertext's extra bits
    parameter logic [N:0] Modulus = 21'h100009,  // the field's polynomial; bit i is the coefficient of x^i
    parameter int         Columns = 16,          // monomials of the plus equations summed in a cycle
    parameter int         Checks  = 8            // evaluations of the plus equations that always run, up to 2^R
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
    output logic [ 3:0] activity_o,       // from bit 0: L1^-1, the guesses, the plus equations, L2^-1
    output logic [ 3:0] activity_start_o  // a pulse as each activity starts
);

  localparam int Group = 4;
  localparam int Fixed = math_pkg::min(Checks, 2 ** R);
  localparam int KeyWords = (math_pkg::ceil_div(N + A, Group) << Group) * stream_pkg::words(N + A)
      + 2 ** R * stream_pkg::words(N) + stream_pkg::words(R * (N + 1))
      + (math_pkg::ceil_div(N, Group) << Group) * stream_pkg::words(N)
      + quadratic_pkg::gf2_key_words(N, A, Columns, Group);

  logic key_start;
  logic [3:0] key_valid;  // for L1^-1, the guesses, L2^-1, Q
  logic [31:0] key_word;
  logic start, unmixed, guessed, evaluated, mix_starts_q, done, unused_ready, unused_summing;
  logic judging_q, matches_q, found_q, goes_on;
  logic [1:0] fetching_q;
  logic [N+A-1:0] ciphertext;
  logic [N-1:0] v, survivor, winner_q, plaintext;
  logic [A-1:0] w, plus;
  logic [R:0] survivors, index_q;

  // By the time of judging, `index_q` counts the checks that are done.
  assign goes_on = int'(index_q) < Fixed || !found_q && !matches_q && index_q < survivors;
  assign activity_start_o = {mix_starts_q, fetching_q[1], unmixed, start};

  always_ff @(posedge clk_i) begin
    if (start) index_q <= '0;
    else if (fetching_q[1]) index_q <= index_q + 1'b1;
    if (fetching_q[1] && !found_q) winner_q <= survivor;
    matches_q <= plus == w && index_q <= survivors;
    found_q <= !start && (found_q || judging_q && matches_q);

    fetching_q <= {fetching_q[0], guessed || judging_q && goes_on};
    judging_q <= evaluated;
    mix_starts_q <= judging_q && !goes_on;
    activity_o <= (activity_o | {mix_starts_q, guessed, unmixed, start}) & ~{done, mix_starts_q, guessed, unmixed};
    if (rst_i) {fetching_q, judging_q, mix_starts_q, activity_o} <= '0;
  end

  serial_port #(
      .Operation  (2),
      .KeyWords   (KeyWords),
      .RequestBits(N + A),
      .ResultBits (N)
  ) u_port (
      .*,
      .key_start_o(key_start),
      .key_valid_o(key_valid[0]),
      .key_word_o (key_word),
      .start_o    (start),
      .request_o  (ciphertext),
      .done_i     (done),
      .result_i   (plaintext),
      .refused_i  (!found_q)
  );

  gf2_table_map #(
      .Inputs (N + A),
      .Outputs(N + A),
      .Group  (Group)
  ) u_l1_inverse (
      .clk_i,
      .rst_i,
      .key_start_i(key_start),
      .key_valid_i(key_valid[0]),
      .key_word_i (key_word),
      .key_next_o (key_valid[1]),
      .start_i    (start),
      .x_i        (ciphertext),
      .done_o     (unmixed),
      .y_o        ({w, v})
  );

  pmi_plus_guesses #(
      .N      (N),
      .Theta  (Theta),
      .R      (R),
      .Modulus(Modulus)
  ) u_guesses (
      .clk_i,
      .rst_i,
      .key_start_i(key_start),
      .key_valid_i(key_valid[1]),
      .key_word_i (key_word),
      .key_next_o (key_valid[2]),
      .start_i    (unmixed),
      .v_i        (v),
      .done_o     (guessed),
      .survivors_o(survivors),
      .index_i    (R'(index_q)),
      .survivor_o (survivor)
  );

  gf2_quadratic #(
      .Variables(N),
      .Outputs  (A),
      .Columns  (Columns),
      .Group    (Group),
      .Pipelined(1'b1)
  ) u_plus (
      .clk_i,
      .rst_i,
      .key_start_i(key_start),
      .key_valid_i(key_valid[3]),
      .key_word_i (key_word),
      .x_valid_i  (fetching_q[1]),
      .x_ready_o  (unused_ready),
      .x_i        (survivor),
      .y_valid_o  (evaluated),
      .y_ready_i  (1'b1),
      .y_o        (plus),
      .summing_o  (unused_summing)
  );

  gf2_table_map #(
      .Inputs (N),
      .Outputs(N),
      .Group  (Group)
  ) u_l2_inverse (
      .clk_i,
      .rst_i,
      .key_start_i(key_start),
      .key_valid_i(key_valid[2]),
      .key_word_i (key_word),
      .key_next_o (key_valid[3]),
      .start_i    (mix_starts_q),
      .x_i        (winner_q),
      .done_o     (done),
      .y_o        (plaintext)
  );

endmodule
