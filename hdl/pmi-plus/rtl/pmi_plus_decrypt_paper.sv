// PMI+ decryption as published: L1^-1; then for one guess after another the perturbator, the power unit, Z
// and, if that agrees, the plus equations; then L2^-1 of the first match. Its time tells the guess.
//
// Latency: in cycles from a request's last word to its plaintext's first, 2 N + A + 4; plus, for each guess tried,
// R + 2 and that of pmi_plus_power_chain; plus quadratic_pkg::steps + 2 for each guess that Z agrees with.
// Back-pressure: one operation at a time. `in_ready_o` is low while it runs, and the next waits until its reply has
// begun.
module pmi_plus_decrypt_paper #(
    parameter int         N       = 20,          // the degree of the field
    parameter int         Theta   = 4,           // the central map raises to the power 2^Theta + 1
    parameter int         R       = 3,           // the dimension of the perturbation
    parameter int         A       = 6,           // plus equations: the ciphertext's extra bits
    parameter logic [N:0] Modulus = 21'h100009,  // the field's polynomial; bit i is the coefficient of x^i
    parameter int         Columns = 16           // monomials of the plus equations summed in a cycle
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
    output logic [ 5:0] activity_o,       // from bit 0: L1^-1, the perturbator, the power, Z, the plus equations, L2^-1
    output logic [ 5:0] activity_start_o  // a pulse as each activity starts
);

  localparam int KeyWords = (N + A) * stream_pkg::words(N + A + 1) + 2 ** R * stream_pkg::words(N)
      + (R + N) * stream_pkg::words(N + 1) + quadratic_pkg::gf2_key_words(N, A, Columns, 1);

  // One bit for each step, in the order of the activity flags.
  typedef struct packed {
    logic mix;
    logic check;
    logic project;
    logic power;
    logic perturb;
    logic unmix;
  } steps_t;

  steps_t starts, ends;
  logic key_start;
  logic [4:0] key_valid;  // for L1^-1, H, Z, L2^-1, Q
  logic [31:0] key_word;
  logic start, unmixed, perturbed_q, powered, projected, checked, mixed;
  logic rejected, gives_up, gave_up_q, refused_q, unused_running, unused_ready, unused_summing;
  logic [N+A-1:0] ciphertext;
  logic [N-1:0] v, perturbation, u, plaintext;
  logic [A-1:0] w, plus;
  logic [R-1:0] guess_d, guess_q, z;

  assign rejected = projected && z != guess_q || checked && plus != w;
  assign gives_up = rejected && guess_q == '1;
  assign guess_d = start ? '0 : guess_q + R'(rejected);
  assign ends = {mixed, checked, projected, powered, perturbed_q, unmixed};
  assign activity_start_o = starts;

  always_comb begin
    starts.unmix = start;
    starts.perturb = unmixed || rejected && !gives_up;
    starts.power = perturbed_q;
    starts.project = powered;
    starts.check = projected && !rejected;
    starts.mix = checked && !rejected;
  end

  always_ff @(posedge clk_i) begin
    guess_q <= guess_d;
    refused_q <= !start && (refused_q || gives_up);
    {perturbed_q, gave_up_q, activity_o} <= rst_i ? '0 : {starts.perturb, gives_up, activity_o & ~ends | starts};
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
      .done_i     (mixed || gave_up_q),
      .result_i   (plaintext),
      .refused_i  (refused_q)
  );

  pmi_plus_affine #(
      .Inputs (N + A),
      .Outputs(N + A)
  ) u_l1_inverse (
      .clk_i,
      .rst_i,
      .key_start_i(key_start),
      .key_valid_i(key_valid[0]),
      .key_word_i (key_word),
      .key_next_o (key_valid[1]),
      .start_i    (starts.unmix),
      .x_i        (ciphertext),
      .done_o     (unmixed),
      .y_o        ({w, v})
  );

  // The paper builds H into the logic. Here keys are data, so it is a table.
  key_ram #(
      .Width(N),
      .Depth(2 ** R)
  ) u_perturbator (
      .clk_i,
      .key_start_i(key_start),
      .key_valid_i(key_valid[1]),
      .key_word_i (key_word),
      .key_next_o (key_valid[2]),
      .addr_i     (guess_d),
      .row_o      (perturbation)
  );

  pmi_plus_power_chain #(
      .N      (N),
      .Theta  (Theta),
      .Modulus(Modulus)
  ) u_power (
      .clk_i,
      .rst_i,
      .start_i  (starts.power),
      .x_i      (v ^ perturbation),
      .running_o(unused_running),
      .done_o   (powered),
      .power_o  (u)
  );

  pmi_plus_affine #(
      .Inputs (N),
      .Outputs(R)
  ) u_z (
      .clk_i,
      .rst_i,
      .key_start_i(key_start),
      .key_valid_i(key_valid[2]),
      .key_word_i (key_word),
      .key_next_o (key_valid[3]),
      .start_i    (starts.project),
      .x_i        (u),
      .done_o     (projected),
      .y_o        (z)
  );

  gf2_quadratic #(
      .Variables(N),
      .Outputs  (A),
      .Columns  (Columns)
  ) u_plus (
      .clk_i,
      .rst_i,
      .key_start_i(key_start),
      .key_valid_i(key_valid[4]),
      .key_word_i (key_word),
      .x_valid_i  (starts.check),
      .x_ready_o  (unused_ready),
      .x_i        (u),
      .y_valid_o  (checked),
      .y_ready_i  (1'b1),
      .y_o        (plus),
      .summing_o  (unused_summing)
  );

  pmi_plus_affine #(
      .Inputs (N),
      .Outputs(N)
  ) u_l2_inverse (
      .clk_i,
      .rst_i,
      .key_start_i(key_start),
      .key_valid_i(key_valid[3]),
      .key_word_i (key_word),
      .key_next_o (key_valid[4]),
      .start_i    (starts.mix),
      .x_i        (u),
      .done_o     (mixed),
      .y_o        (plaintext)
  );

endmodule
