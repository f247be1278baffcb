// ML-DSA as units that each follow their own program, and work at once: see docs/lattice.md. Each attempt at a
// signature is a restart. driver.py assembles the programs, and gives every parameter after the first four.
//
// Latency: see README.md.
// Back-pressure: it takes a request at a word a cycle, a message as fast as it hashes it, and no other packet until the
// reply has left.
module ml_dsa_core
  import lattice_pkg::*;
  import ml_dsa_pkg::*;
#(
    parameter int K = 6,
    parameter int Butterflies = 1,
    parameter int KeccakBits = 64,
    parameter int Samples = 2,
    parameter int LoadedSlots = 4,
    parameter int MatrixSlots = 0,  // 0 for no expander
    parameter int WorkSlots = 2,
    parameter int PackerSlots = 2,
    parameter int StoreWords = 512,
    parameter int StoreBanks = 1,  // with 2, the packer has twice the lanes
    parameter address_t [2:0] RequestWords = 2,
    parameter logic [3:0][Units-1:0][CounterBits-1:0] Starts = 0,
    parameter logic [Units-1:0][CounterBits-1:0] Lengths = {Units{CounterBits'(2)}},
    parameter int ProgramBits = 1024,
    parameter logic [ProgramBits-1:0] Programs = 0,
    parameter int Rows = 2,
    parameter logic [Rows*Butterflies*23-1:0] Constants = 0,
    localparam int Activities = MatrixSlots > 0 ? 7 : 6
) (
    input  logic                  clk_i,
    input  logic                  rst_i,
    // The streams of packets: see docs/interface.md.
    input  logic                  in_valid_i,
    output logic                  in_ready_o,
    input  logic [          31:0] in_data_i,
    input  logic                  in_last_i,
    output logic                  out_valid_o,
    input  logic                  out_ready_i,
    output logic [          31:0] out_data_o,
    output logic                  out_last_o,
    // The manifest's `activities`: which are going on, and which begin.
    output logic [Activities-1:0] activity_o,
    output logic [Activities-1:0] activity_start_o
);

  logic reset, complete, restart;

  // The end of a packet goes to the sponge, and not into the store.
  logic [31:0] message;
  logic store_ready, wants_message, handover, abort, message_valid, message_ready, message_last;

  // A digest. That of the kind `DecodeChallenge` is sampled on its way to the store.
  logic [31:0] copy, challenge;
  logic copy_valid, drawing, challenge_valid, challenging_q, loading, unused_load;
  logic may_store_q;  // `complete`, a cycle late: the way from the store back to the sponge is too long for one

  // The loader's command, its way through the decoders, and its way into the arithmetic unit.
  load_t load;
  logic [24*Samples-1:0] fields;
  logic [Samples-1:0] in_range;
  coefficient_t [Samples-1:0] values, group;
  logic outside, clear, group_valid, last_group;

  // The expander's way there.
  slot_t matrix_slot;
  coefficient_t [matrix_lanes($bits(coefficient_t))-1:0] matrix_group;
  logic expanding, matrix_clear, matrix_valid, matrix_last;

  // The other two units' commands, what they are doing, and the packer's writes.
  pass_t pass;
  pack_t pack;
  logic [Packer:Arithmetic] valid, ready, done;
  logic transforming, other_pass, packing;
  address_t packed_addr;
  logic [32*StoreBanks-1:0] packed_word;
  logic packed_valid;

  // What the packer reads: a result's coefficients, and the hints of a signature to verify.
  slot_t pack_slot;
  logic [$clog2(Coefficients/StoreBanks)-1:0] pack_group;
  coefficient_t [StoreBanks-1:0] to_pack;
  logic [31:0] hints;
  logic hints_valid, hints_ready, malformed;

  assign unused_load = ^load;
  assign in_ready_o = store_ready || wants_message;
  assign packing = complete && !ready[Packer];
  assign activity_start_o[5] = restart;

  always_ff @(posedge clk_i) begin
    challenging_q <= loading && load.kind == DecodeChallenge;
    may_store_q   <= complete;
  end

  lattice_frame #(
      .Q(Q),
      .Expands(MatrixSlots > 0),
      .FieldBits(24),
      .Samples(Samples),
      .KeccakBits(KeccakBits),
      .StoreWords(StoreWords),
      .StoreBanks(StoreBanks),
      .Operations(3),
      .OpenEnded(3'b110),
      .RequestWords(RequestWords),
      .Starts(Starts),
      .Lengths(Lengths),
      .ProgramBits(ProgramBits),
      .Programs(Programs)
  ) u_frame (
      .*,
      .in_ready_o(store_ready),
      .reset_o(reset),
      .complete_o(complete),
      .restart_i(restart),
      .restarted_o(activity_o[5]),
      .refuse_i(1'b0),
      .differ_i(outside || malformed),
      .handover_o(handover),
      .abort_i(abort),
      .message_valid_i(message_valid),
      .message_ready_o(message_ready),
      .message_i(message),
      .message_last_i(message_last),
      .own_valid_o(hints_valid),
      .own_ready_i(hints_ready),
      .own_o(hints),
      .loading_o(loading),
      .load_o(load),
      .fields_o(fields),
      .in_range_i(in_range),
      .values_i(values),
      .outside_o(outside),
      .copy_valid_o(copy_valid),
      .copy_o(copy),
      .copy_ready_i(challenging_q ? drawing : may_store_q),
      .digest_valid_i(may_store_q && (challenging_q ? challenge_valid : copy_valid)),
      .digest_i(challenging_q ? challenge : copy),
      .clear_o(clear),
      .group_valid_o(group_valid),
      .group_o(group),
      .last_group_i(last_group),
      .expanding_o(expanding),
      .matrix_clear_o(matrix_clear),
      .matrix_slot_o(matrix_slot),
      .matrix_valid_o(matrix_valid),
      .matrix_group_o(matrix_group),
      .matrix_last_i(matrix_last),
      .valid_o(valid),
      .ready_i(ready),
      .done_i(done),
      .pass_o(pass),
      .pack_o(pack),
      .packed_valid_i(packed_valid),
      .packed_addr_i(packed_addr),
      .packed_i(packed_word),
      .activity_i({packing, other_pass, transforming}),
      .activity_o(activity_o[4:0]),
      .activity_start_o(activity_start_o[4:0])
  );

  ml_dsa_message u_message (
      .*,
      .rst_i(reset),
      .start_i(handover),
      .in_ready_o(wants_message),
      .abort_o(abort),
      .valid_o(message_valid),
      .ready_i(message_ready),
      .word_o(message),
      .last_o(message_last)
  );

  ml_dsa_challenge #(
      .Tau(tau(K))
  ) u_challenge (
      .clk_i,
      .rst_i  (!challenging_q),
      .valid_i(copy_valid),
      .ready_o(drawing),
      .word_i (copy),
      .valid_o(challenge_valid),
      .ready_i(may_store_q),
      .word_o (challenge)
  );

  if (MatrixSlots > 0) begin : gen_expansion
    assign activity_o[Activities-1] = expanding;
    assign activity_start_o[Activities-1] = expanding && matrix_clear;
  end else begin : gen_no_expansion
    logic unused_expanding;
    assign unused_expanding = expanding;
  end

  for (genvar lane = 0; lane < Samples; lane++) begin : gen_decoders
    ml_dsa_decoder #(
        .K(K),
        .Lanes(Samples),
        .Lane(lane)
    ) u_decoder (
        .clk_i,
        .kind_i(decode_e'(load.kind)),
        .group_i(fields),
        .in_range_o(in_range[lane]),
        .value_o(values[lane])
    );
  end

  ml_dsa_arithmetic #(
      .Butterflies(Butterflies),
      .Samples(Samples),
      .PackerLanes(StoreBanks),
      .LoadedSlots(LoadedSlots),
      .MatrixSlots(MatrixSlots),
      .WorkSlots(WorkSlots),
      .PackerSlots(PackerSlots),
      .Rows(Rows),
      .Constants(Constants)
  ) u_arithmetic (
      .clk_i,
      .rst_i(reset),
      .valid_i(valid[Arithmetic]),
      .ready_o(ready[Arithmetic]),
      .command_i(pass),
      .done_o(done[Arithmetic]),
      .clear_i(clear),
      .load_slot_i(slot_t'(load.place)),
      .group_valid_i(group_valid),
      .group_i(group),
      .last_group_o(last_group),
      .matrix_clear_i(matrix_clear),
      .matrix_slot_i(matrix_slot),
      .matrix_valid_i(matrix_valid),
      .matrix_group_i(matrix_group),
      .matrix_last_o(matrix_last),
      .pack_slot_i(pack_slot),
      .pack_group_i(pack_group),
      .group_o(to_pack),
      .transforming_o(transforming),
      .other_o(other_pass)
  );

  ml_dsa_packer #(
      .K(K),
      .Lanes(StoreBanks)
  ) u_packer (
      .clk_i,
      .rst_i(reset),
      .valid_i(valid[Packer]),
      .ready_o(ready[Packer]),
      .command_i(pack),
      .done_o(done[Packer]),
      .restart_o(restart),
      .slot_o(pack_slot),
      .group_o(pack_group),
      .group_i(to_pack),
      .hints_valid_i(hints_valid),
      .hints_ready_o(hints_ready),
      .hints_i(hints),
      .malformed_o(malformed),
      .complete_i(complete),
      .write_o(packed_valid),
      .write_addr_o(packed_addr),
      .write_data_o(packed_word)
  );

endmodule
