// Start pulses for activities that never run back to back: each is the rising edge of its level.
// Latency: 0. Back-pressure: none.
module activity_starts #(
    parameter int Count = 1
) (
    input  logic             clk_i,
    input  logic [Count-1:0] activity_i,  // a level for each activity, low for at least a cycle between two runs
    output logic [Count-1:0] start_o      // high in the first cycle of each run
);

  logic [Count-1:0] activity_q;

  always_ff @(posedge clk_i) activity_q <= activity_i;
  assign start_o = activity_i & ~activity_q;

`ifndef SYNTHESIS
  if (Count < 1) begin : gen_bad_count
    $error("Count must be at least 1, not %0d.", Count);
  end
`endif

endmodule
