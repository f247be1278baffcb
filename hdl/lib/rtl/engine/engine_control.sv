// All of an engine but its datapath: the framing, the program, and the transfers. See docs/engine.md.
//
// The firmware packet holds `DatapathWords` for the datapath, the program, and a `config_t` for each operation.
// The program then starts at address 0, and takes the rest: the public exponents and the constants.
//
// Latency: set by the program, and the same for all data. Its first instruction comes 6 cycles after a request's
// header.
// Back-pressure: one packet at a time. The program waits while a transfer waits for either stream; see
// engine_transfers.
module engine_control
  import engine_pkg::*;
#(
    parameter int Bits          = 32,  // of a field
    parameter int DatapathWords = 0,   // words at the start of the firmware that the datapath keeps
    parameter int Operations    = 1    // how many the firmware describes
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
    // The firmware's words go to the datapath, which hands back those that are not for it. See key_loader.
    output logic            key_start_o,    // high between packets
    output logic            key_valid_o,
    output logic [    31:0] key_word_o,
    input  logic            key_next_i,     // `key_valid_o`, in the same cycle, for a word handed back
    output instruction_t    instruction_o,  // one a cycle, and Nop when there is none; the datapath cannot stall it
    output logic [Bits-1:0] field_o,        // the field that Receive brought in
    input  logic            send_i,         // a pulse: copy `field_i`, and send it
    input  logic [Bits-1:0] field_i,
    input  logic            refuse_i        // a pulse: send no more fields, and end with a refusal
);

  localparam int SetupWords = DatapathWords + ProgramWords + Operations + DigitWords
      + Constants * stream_pkg::words(Bits);

  typedef struct packed {
    logic [6:0]  operation;
    logic [11:0] request_words;
    logic [10:0] entry;
  } config_t;

  config_t [Operations-1:0] configs_q;
  config_t named, config_q;
  logic [31:0] word, result;
  logic [9:0] digit_index;
  logic [3:0] digit;
  logic [Operations-1:0] loading_q;  // a bit for each config that is still due
  logic run, setup, word_valid, word_ready, result_valid, result_ready, busy, key_for_config;
  logic running_q, done_q, refused_q, unused_operation;

  assign unused_operation = ^config_q.operation;

  always_comb begin
    named = configs_q[0];
    for (int i = 1; i < Operations; i++) if (configs_q[i].operation == in_data_i[6:0]) named = configs_q[i];
  end

  always_ff @(posedge clk_i) begin
    // While loading, a word is taken in every other cycle, so that the loaders can say when they are full.
    key_start_o <= !run;
    key_valid_o <= loading_q[0] && !key_valid_o && word_valid;
    key_word_o  <= word;
    if (!run) loading_q <= {Operations{setup}};
    else if (key_for_config) loading_q <= loading_q >> 1;
    if (key_for_config) configs_q <= $bits(configs_q)'({configs_q, key_word_o[$bits(config_t)-1:0]});
    if (in_ready_o && !run) config_q <= named;

    running_q <= run && !loading_q[0] && !done_q;
    done_q <= run && (done_q || instruction_o.opcode == Finish);
    refused_q <= run && (refused_q || refuse_i);
  end

  word_port #(
      .SetupHeader(stream_pkg::HeaderFirmware),
      .SetupWords (SetupWords)
  ) u_port (
      .*,
      .operation_i    (named.operation),
      .request_words_i(config_q.request_words),
      .run_o          (run),
      .setup_o        (setup),
      .word_valid_o   (word_valid),
      .word_ready_i   (loading_q[0] ? !key_valid_o : word_ready),
      .word_o         (word),
      .result_valid_i (result_valid),
      .result_ready_o (result_ready),
      .result_i       (result),
      .done_i         (done_q),
      .refused_i      (refused_q)
  );

  engine_sequencer u_sequencer (
      .clk_i,
      .key_start_i  (key_start_o),
      .key_valid_i  (key_next_i),
      .key_word_i   (key_word_o),
      .key_next_o   (key_for_config),
      .run_i        (running_q),
      .entry_i      (setup ? '0 : config_q.entry),
      .blocked_i    (busy),
      .digit_i      (digit),
      .digit_index_o(digit_index),
      .instruction_o
  );

  engine_transfers #(
      .Bits(Bits)
  ) u_transfers (
      .clk_i,
      .run_i         (running_q),
      .instruction_i (instruction_o),
      .busy_o        (busy),
      .word_valid_i  (word_valid),
      .word_ready_o  (word_ready),
      .word_i        (word),
      .field_o,
      .send_i        (send_i && !refused_q),
      .field_i,
      .result_valid_o(result_valid),
      .result_ready_i(result_ready),
      .result_o      (result),
      .digit_index_i (digit_index),
      .digit_o       (digit)
  );

`ifndef SYNTHESIS
  if (DatapathWords < 0) begin : gen_bad_datapath_words
    $error("DatapathWords must be at least 0, not %0d.", DatapathWords);
  end
  if (Operations < 1) begin : gen_bad_operations
    $error("Operations must be at least 1, not %0d.", Operations);
  end
`endif

endmodule
