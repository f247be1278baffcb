// A whole core for arithmetic modulo an odd number of up to `Bits` bits: a pipelined Montgomery multiplier and
// a full-width adder, under a program whose every cycle is planned. See docs/montgomery.md.
//
// The firmware packet holds the modulus, its inverse, the program and a `config_t`. The program then starts at
// address 0, and takes the rest: the public exponents and the constants.
module engine
  import engine_pkg::*;
#(
    parameter int Bits  = 32,
    parameter int Limbs = 3
) (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  logic [31:0] in_data_i,
    input  logic        in_last_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [31:0] out_data_o,
    output logic        out_last_o,
    output logic [ 1:0] activity_o,       // from bit 0: a product, a sum
    output logic [ 1:0] activity_start_o
);

  localparam int Width = 17 * Limbs;
  localparam int SetupWords = 2 * stream_pkg::words(Width) + ProgramWords + 1 + DigitWords
      + Constants * stream_pkg::words(Bits);

  typedef struct packed {
    logic [6:0]  operation;
    logic [11:0] request_words;
    logic [10:0] entry;
  } config_t;

  config_t config_q;
  instruction_t instruction;
  logic [Width-1:0] modulus, inverse, sum;
  logic [Bits-1:0] field;
  logic [31:0] word, key_word_q, result;
  logic [9:0] digit_index;
  logic [3:0] digit;
  logic [Limbs-1:0] multiplying_q;
  logic run, setup, word_valid, word_ready, result_valid, result_ready, busy, send, refuse, unused_sum;
  logic key_start_q, key_valid_q, key_for_inverse, key_for_program, key_for_config;
  logic loading_q, running_q, done_q, refused_q;

  assign unused_sum = ^sum;
  assign activity_start_o = {instruction.opcode inside {Add, Subtract}, instruction.opcode == Multiply};
  assign activity_o = {activity_start_o[1], multiplying_q[0]};

  always_ff @(posedge clk_i) begin
    // While loading, a word is taken in every other cycle, so that the loaders can say when they are full.
    key_start_q <= !run;
    key_valid_q <= loading_q && !key_valid_q && word_valid;
    key_word_q <= word;
    loading_q <= run ? loading_q && !key_for_config : setup;
    if (key_for_config) config_q <= key_word_q[$bits(config_t)-1:0];

    running_q <= run && !loading_q && !done_q;
    done_q <= run && (done_q || instruction.opcode == Finish);
    refused_q <= run && (refused_q || refuse);
    multiplying_q <= !run ? '0 : activity_start_o[0] ? '1 : multiplying_q >> 1;
  end

  word_port #(
      .SetupHeader(stream_pkg::HeaderFirmware),
      .SetupWords (SetupWords)
  ) u_port (
      .*,
      .operation_i    (config_q.operation),
      .request_words_i(config_q.request_words),
      .run_o          (run),
      .setup_o        (setup),
      .word_valid_o   (word_valid),
      .word_ready_i   (loading_q ? !key_valid_q : word_ready),
      .word_o         (word),
      .result_valid_i (result_valid),
      .result_ready_o (result_ready),
      .result_i       (result),
      .done_i         (done_q),
      .refused_i      (refused_q)
  );

  key_register #(
      .Width(Width)
  ) u_modulus (
      .clk_i,
      .key_start_i(key_start_q),
      .key_valid_i(key_valid_q),
      .key_word_i (key_word_q),
      .key_next_o (key_for_inverse),
      .value_o    (modulus)
  );

  key_register #(
      .Width(Width)
  ) u_inverse (
      .clk_i,
      .key_start_i(key_start_q),
      .key_valid_i(key_for_inverse),
      .key_word_i (key_word_q),
      .key_next_o (key_for_program),
      .value_o    (inverse)
  );

  engine_sequencer u_sequencer (
      .clk_i,
      .key_start_i  (key_start_q),
      .key_valid_i  (key_for_program),
      .key_word_i   (key_word_q),
      .key_next_o   (key_for_config),
      .run_i        (running_q),
      .entry_i      (setup ? '0 : config_q.entry),
      .blocked_i    (busy),
      .digit_i      (digit),
      .digit_index_o(digit_index),
      .instruction_o(instruction)
  );

  engine_transfers #(
      .Bits(Bits)
  ) u_transfers (
      .clk_i,
      .run_i         (running_q),
      .instruction_i (instruction),
      .busy_o        (busy),
      .word_valid_i  (word_valid),
      .word_ready_o  (word_ready),
      .word_i        (word),
      .field_o       (field),
      .send_i        (send && !refused_q),
      .field_i       (sum[Bits-1:0]),
      .result_valid_o(result_valid),
      .result_ready_i(result_ready),
      .result_o      (result),
      .digit_index_i (digit_index),
      .digit_o       (digit)
  );

  engine_datapath #(
      .Limbs(Limbs)
  ) u_datapath (
      .clk_i,
      .modulus_i    (modulus),
      .inverse_i    (inverse),
      .instruction_i(instruction),
      .field_i      (Width'(field)),
      .sum_o        (sum),
      .send_o       (send),
      .refuse_o     (refuse)
  );

endmodule
