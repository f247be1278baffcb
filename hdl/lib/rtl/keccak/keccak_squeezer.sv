// SHAKE128 of short messages, at a round a cycle, for a reader that never stalls. It lacks a sponge's input buffer and
// output queue, and its words may have any width that divides a block. The block stands still while its words are
// chosen, since shifting it by anything but whole lanes would take a wire between the slices for every bit.
//
// Latency: `ready_o` rises 25 cycles after `start_i`, and 24 after `take_i`. Words follow 4 cycles after `take_i`.
// Back-pressure: the rounds wait for `take_i`. There is none on a block's words.
module keccak_squeezer
  import keccak_pkg::*;
#(
    parameter int MessageBits = 280,  // with the suffix and the padding's first 1; from 64 to less than a block
    parameter int WordBits    = 96
) (
    input  logic                   clk_i,
    input  logic                   start_i,    // begins a message, in place of the one before; may come with `take_i`
    input  logic [MessageBits-1:0] message_i,  // read in the cycle after `start_i`
    output logic                   ready_o,    // a block is finished
    input  logic                   take_i,     // only with `ready_o`: gives that block out, and begins the next
    input  logic                   drop_i,     // gives no more of the block's words
    output logic                   giving_o,   // `valid_o`, 3 cycles early
    output logic                   valid_o,
    output logic [   WordBits-1:0] word_o
);

  localparam int RateBits = 64 * rate_lanes(Rate168), Words = RateBits / WordBits;
  localparam int Pairs = math_pkg::ceil_div(Words, 4);  // of even words, and of odd ones

  logic first_q;  // chi of zero is zero, so the first step starts from the message alone
  logic finished_q;  // only chi and iota are left; the next block's first step does those too
  logic [63:0] constant_q;  // the round's; without this register, Yosys looks it up behind `start_i` and `take_i`
  logic [4:0] next_round_q;
  logic [Words:0] turn_q;  // one-hot: the cycles since `take_i`, less one; a word is chosen in each but the first
  logic [Lanes-1:0][63:0] block, added_q, moved_q, moved, state;
  logic [RateBits/64-1:0][63:0] out_q;
  logic [Words-1:0][WordBits-1:0] words;
  logic [1:0][Pairs-1:0][WordBits-1:0] pairs, pairs_q;  // zero, but for the word whose turn it is
  logic [1:0][WordBits-1:0] halves;  // likewise
  logic unused_capacity;

  assign block = (64 * Lanes)'(message_i) | (64 * Lanes)'(1) << (RateBits - 1);
  assign words = out_q;
  assign ready_o = finished_q;
  assign unused_capacity = ^state[Lanes-1:RateBits/64];

  keccak_round u_round (
      .moved_i(moved_q),
      .added_i(added_q),
      .state_o(state),
      .moved_o(moved)
  );

  always_ff @(posedge clk_i) begin
    first_q <= start_i;
    if (!finished_q) begin
      constant_q   <= round_constant(next_round_q);
      next_round_q <= next_round_q + 1'b1;
    end
    if (next_round_q == 5'(Rounds - 1)) finished_q <= 1'b1;
    if (start_i || first_q || take_i) begin
      constant_q   <= round_constant(5'd0);
      next_round_q <= 5'd1;
      finished_q   <= 1'b0;
    end
    added_q <= first_q ? block : (64 * Lanes)'(constant_q);
  end

  // Words of 96 bits lie in the same slices if they are two apart, so those are joined first.
  always_comb begin
    pairs  = '0;
    halves = '0;
    for (int i = 0; i < Words; i++) pairs[i%2][i/4] |= turn_q[i+1] ? words[i] : '0;
    for (int i = 0; i < 2 * Pairs; i++) halves[i%2] |= pairs_q[i%2][i/2];
  end

  always_ff @(posedge clk_i) begin
    pairs_q  <= pairs;
    word_o   <= halves[0] | halves[1];
    turn_q   <= {turn_q[Words-1:0], take_i};
    giving_o <= take_i || giving_o && !turn_q[Words-1];
    if (drop_i) begin
      turn_q   <= '0;
      giving_o <= 1'b0;
    end
  end

  delay #(
      .Width (1),
      .Cycles(3)
  ) u_valid (
      .clk_i,
      .rst_i (drop_i),
      .data_i(giving_o),
      .data_o(valid_o)
  );

  // The state acts a cycle behind the control.
  for (genvar copy = 0; copy < ControlCopies; copy++) begin : gen_slices
    localparam int Slices = 64 / ControlCopies, Low = copy * Slices;
    logic clear_q, step_q, capture_q;

    (* keep *)
    always_ff @(posedge clk_i) begin
      clear_q <= start_i;
      step_q <= !finished_q || take_i;
      capture_q <= take_i;
    end

    always_ff @(posedge clk_i) begin
      for (int lane = 0; lane < Lanes; lane++) begin
        if (clear_q) moved_q[lane][Low+:Slices] <= '0;
        else if (step_q) moved_q[lane][Low+:Slices] <= moved[lane][Low+:Slices];
      end
      for (int lane = 0; lane < RateBits / 64; lane++) begin
        if (capture_q) out_q[lane][Low+:Slices] <= state[lane][Low+:Slices];
      end
    end
  end

`ifndef SYNTHESIS
  if (RateBits % WordBits != 0 || Words > Rounds) begin : gen_bad_words
    $error("WordBits must cut %0d bits into at most %0d equal words; it is %0d.", RateBits, Rounds, WordBits);
  end

  always_ff @(posedge clk_i) begin
    assert (ready_o || !take_i)
    else $error("take_i came while no block was ready.");
  end
`endif

endmodule
