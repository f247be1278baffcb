// The packet framing for a datapath that takes and gives a word at a time, and runs one packet at a time.
// A set-up packet (a key, or firmware) must come before the first request. The port refuses an unknown
// header, a packet of the wrong length, and a request before a whole set-up.
//
// Latency: 0 for words in either direction, but a body starts no sooner than 2 cycles after its header. The status
// is offered 1 cycle after `done_i`.
// Back-pressure: `word_ready_i` stalls the input, and `out_ready_i` the result. `in_ready_o` is low from a packet's
// last word until its status has left.
module word_port #(
    parameter logic [31:0] SetupHeader = stream_pkg::HeaderKey,
    parameter int          SetupWords  = 1                       // the length of a set-up packet, without its header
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
    input  logic [ 6:0] operation_i,      // the header that a request must have; read with the header
    input  logic [11:0] request_words_i,  // a request's length without its header; read in the cycle after the header
    // While `run_o` is low the datapath is in reset, and keeps only what the set-up gave it.
    output logic        run_o,
    output logic        setup_o,          // while `run_o` is high: this packet is the set-up, not a request
    output logic        word_valid_o,     // a word of the body is on `word_o`
    input  logic        word_ready_i,
    output logic [31:0] word_o,
    // The reply: after the whole packet is in, any number of words, and then `done_i`.
    input  logic        result_valid_i,   // once high, it and `result_i` must hold until `result_ready_o`
    output logic        result_ready_o,
    input  logic [31:0] result_i,
    input  logic        done_i,           // a pulse or a level, no sooner than the last result word is taken
    input  logic        refused_i         // read with `done_i`
);

  localparam int CountBits = math_pkg::max(12, $clog2(SetupWords + 1));

  logic header_q, body_q, discard_q, work_q, status_q;  // one-hot
  logic [CountBits-1:0] left_q;
  logic final_q, set_up_q, refused_q, is_setup, known, taken, complete;

  assign is_setup = in_data_i == SetupHeader;
  assign known = is_setup || set_up_q && in_data_i == 32'(operation_i);
  assign taken = word_valid_o && word_ready_i;
  assign complete = taken && in_last_i && final_q;

  assign in_ready_o = header_q || discard_q || body_q && run_o && word_ready_i;
  assign word_valid_o = body_q && run_o && in_valid_i;
  assign word_o = in_data_i;
  assign out_valid_o = status_q || work_q && result_valid_i;
  assign out_data_o = status_q ? (refused_q ? stream_pkg::StatusRefused : '0) : result_i;
  assign out_last_o = status_q;
  assign result_ready_o = work_q && out_ready_i;

  always_ff @(posedge clk_i) begin
    header_q <= header_q ? !in_valid_i : status_q && out_ready_i;
    body_q <= header_q ? in_valid_i && !in_last_i && known : body_q && !(taken && (in_last_i || final_q));
    discard_q <= header_q ? in_valid_i && !in_last_i && !known
        : discard_q ? !(in_valid_i && in_last_i) : taken && final_q && !in_last_i;
    work_q <= complete || work_q && !done_i;
    status_q <= status_q ? !out_ready_i : work_q ? done_i : in_valid_i && in_ready_o && in_last_i && !complete;
    run_o <= body_q || work_q;

    if (header_q) setup_o <= is_setup;
    if (!status_q) refused_q <= !work_q || refused_i;
    if (setup_o && (body_q || work_q)) set_up_q <= work_q;
    // The first cycle of a body takes no word, and leaves time for this.
    if (!run_o) begin
      left_q  <= setup_o ? CountBits'(SetupWords) : CountBits'(request_words_i);
      final_q <= setup_o ? SetupWords == 1 : request_words_i == 12'd1;
    end else if (taken) begin
      left_q  <= left_q - 1'b1;
      final_q <= left_q == CountBits'(2);
    end

    if (rst_i) begin
      {header_q, body_q, discard_q, work_q, status_q} <= 5'b10000;
      set_up_q <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  if (SetupWords < 1) begin : gen_bad_setup_words
    $error("SetupWords must be at least 1, not %0d.", SetupWords);
  end

  logic stalled_q;
  logic [31:0] stalled_word_q;

  always_ff @(posedge clk_i) begin
    stalled_q <= !rst_i && work_q && result_valid_i && !out_ready_i;
    stalled_word_q <= result_i;
    if (!rst_i && stalled_q) begin
      assert (work_q)
      else $error("done_i came while a result word waited. Raise it only once the last word is taken.");
      assert (result_valid_i && result_i == stalled_word_q)
      else $error("A result word was withdrawn or changed. Hold result_valid_i and result_i until result_ready_o.");
    end
  end
`endif

endmodule
