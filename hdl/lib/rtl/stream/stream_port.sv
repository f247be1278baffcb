// The packet framing for a core with one operation of fixed size. It turns packets into whole requests
// and a stream of key words, and results into replies.
//
// It refuses an unknown header, a packet of the wrong length, and an operation before a whole key.
// A key waits until the datapath is empty, so it never changes under a running operation.
//
// Latency: 1 cycle from a request's last word to `request_valid_o`, 1 from taking a result to the reply's first word,
// and 1 for a key word.
// Back-pressure: `in_ready_o` is low while a request waits for `request_ready_i`, and while a key or a bare status
// waits for earlier results. `result_ready_o` is low while a reply is leaving.
module stream_port #(
    parameter int Operation   = 1,   // the header of a request: the operation's `number` in the manifest
    parameter int KeyWords    = 0,   // zero if the core takes no key
    parameter int RequestBits = 32,  // every field but the last padded to whole words
    parameter int ResultBits  = 32,  // likewise
    parameter int InFlight    = 1    // the most requests that the datapath holds at once
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    // The streams of packets: see docs/interface.md.
    input  logic                   in_valid_i,
    output logic                   in_ready_o,
    input  logic [           31:0] in_data_i,
    input  logic                   in_last_i,
    output logic                   out_valid_o,
    input  logic                   out_ready_i,
    output logic [           31:0] out_data_o,
    output logic                   out_last_o,
    // Key words, which cannot be stalled. `key_start_o` comes before each key, and in reset.
    output logic                   key_start_o,
    output logic                   key_valid_o,
    output logic [           31:0] key_word_o,
    // A request is held until it is taken, at the latest when its result is offered.
    output logic                   request_valid_o,
    input  logic                   request_ready_i,
    output logic [RequestBits-1:0] request_o,        // the first word in the low bits; only with valid
    // Results, in the order of the requests.
    input  logic                   result_valid_i,
    output logic                   result_ready_o,
    input  logic [ ResultBits-1:0] result_i,         // copied when valid meets ready, and sent low word first
    input  logic                   result_refused_i  // with the result: reply with a refusal in its place
);

  localparam int RequestWords = stream_pkg::words(RequestBits);
  localparam int ResultWords = stream_pkg::words(ResultBits);
  localparam int CountBits = math_pkg::index_bits(math_pkg::max(KeyWords, RequestWords));
  localparam int FlightBits = $clog2(InFlight + 1);

  typedef enum logic [2:0] {
    Header,
    Operand,
    Offer,     // the request waits for the datapath
    AwaitKey,  // the key waits for an empty datapath
    Key,
    Discard,
    Answer     // a bare status waits for the results before it
  } state_e;

  state_e state_d, state_q;
  logic [RequestWords*32-1:0] request_q;
  logic [CountBits-1:0] left_q;  // words due after the present one
  logic [FlightBits-1:0] in_flight_q;
  logic final_word_q, have_key_q, refuse_q;
  logic taken, empty, answering;

  assign taken = in_valid_i && in_ready_o;
  assign empty = in_flight_q == '0;
  assign answering = state_q == Answer && empty;
  assign request_o = request_q[RequestBits-1:0];

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      Header:
      if (in_valid_i) begin
        if (in_last_i) state_d = Answer;
        else if (in_data_i == 32'(Operation) && have_key_q) state_d = Operand;
        else if (in_data_i == stream_pkg::HeaderKey && KeyWords > 0) state_d = AwaitKey;
        else state_d = Discard;
      end
      Operand, Key:
      if (in_valid_i) begin
        if (in_last_i) state_d = state_q == Operand && final_word_q ? Offer : Answer;
        else if (final_word_q) state_d = Discard;
      end
      Offer: if (request_ready_i) state_d = Header;
      AwaitKey: if (empty) state_d = Key;
      Discard: if (in_valid_i && in_last_i) state_d = Answer;
      default: if (empty && result_ready_o) state_d = Header;
    endcase
    if (rst_i) state_d = Header;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    in_ready_o <= state_d inside {Header, Operand, Key, Discard};
    request_valid_o <= state_d == Offer;

    if (state_q == Header) begin
      left_q <= CountBits'(RequestWords - 1);
      final_word_q <= RequestWords == 1;
    end else if (state_q == AwaitKey) begin
      left_q <= CountBits'(KeyWords - 1);
      final_word_q <= KeyWords == 1;
    end else if (in_valid_i) begin
      left_q <= left_q - 1'b1;
      final_word_q <= left_q == CountBits'(1);
    end

    // The header shifts in too, and falls out at the far end.
    if (taken) request_q <= (RequestWords * 32)'({in_data_i, request_q} >> 32);
    if (taken) refuse_q <= !(state_q == Key && final_word_q);

    key_start_o <= rst_i || state_q == AwaitKey;
    key_valid_o <= state_q == Key && in_valid_i;
    key_word_o  <= in_data_i;
    if (state_q == Key) have_key_q <= in_valid_i && in_last_i && final_word_q;

    in_flight_q <= in_flight_q + FlightBits'(request_valid_o && request_ready_i)
        - FlightBits'(result_valid_i && result_ready_o);

    if (rst_i) begin
      have_key_q  <= KeyWords == 0;
      in_flight_q <= '0;
    end
  end

  // With no request in flight there is no result, so the writer is free for a bare status.
  reply_writer #(
      .Words(ResultWords)
  ) u_writer (
      .clk_i,
      .rst_i,
      .valid_i      (result_valid_i || answering),
      .ready_o      (result_ready_o),
      .data_i       ((ResultWords * 32)'(result_i)),
      .status_only_i(answering || result_refused_i),
      .refused_i    (answering ? refuse_q : result_refused_i),
      .out_valid_o,
      .out_ready_i,
      .out_data_o,
      .out_last_o
  );

`ifndef SYNTHESIS
  if (KeyWords > 0 && 32'(Operation) == stream_pkg::HeaderKey) begin : gen_bad_operation
    $error("Operation must not be 'h80, which is the header of a key.");
  end
  if (KeyWords < 0) begin : gen_bad_key_words
    $error("KeyWords must be at least 0, not %0d.", KeyWords);
  end
  if (RequestBits < 1 || ResultBits < 1 || InFlight < 1) begin : gen_bad_size
    $error("RequestBits, ResultBits and InFlight must each be at least 1.");
  end

  // As `in_flight_q`, but it cannot wrap. It is -1 if a result was taken ahead of its request.
  int owed_q;

  always_ff @(posedge clk_i) begin
    owed_q <= rst_i ? 0 : owed_q + int'(request_valid_o && request_ready_i) - int'(result_valid_i && result_ready_o);
    if (!rst_i && result_valid_i && result_ready_o) begin
      assert (owed_q + int'(request_valid_o) > 0)
      else $error("A result came with no request. Give exactly one result for each request.");
    end
    // Too small an `InFlight` does harm only here, where a key or a bare status waits for an empty datapath.
    if (!rst_i && state_q inside {AwaitKey, Answer} && empty) begin
      assert (owed_q <= 0)
      else $error("The datapath holds %0d requests, but InFlight is %0d. Raise InFlight.", owed_q, InFlight);
    end
  end
`endif

endmodule
