// Counts 0 to `Steps` - 1, from the cycle after `start_i`. It rests at 0.
//
// Latency: step 0 comes 1 cycle after `start_i`, and `last_o` comes `Steps` cycles after it.
// Back-pressure: none. A start with `last_o` begins the next run without a gap; one earlier in a run is ignored.
module step_counter #(
    parameter  int Steps = 4,
    localparam int Bits  = math_pkg::index_bits(Steps)
) (
    input  logic            clk_i,
    input  logic            rst_i,
    input  logic            start_i,    // a pulse
    output logic            running_o,  // high for the `Steps` cycles of a run
    output logic [Bits-1:0] step_o,
    output logic            last_o      // high with the last step
);

  always_ff @(posedge clk_i) begin
    running_o <= start_i || running_o && !last_o;
    step_o <= running_o && !last_o ? step_o + 1'b1 : '0;
    last_o <= Steps == 1 ? start_i : running_o && step_o == Bits'(Steps - 2);
    if (rst_i) begin
      running_o <= 1'b0;
      last_o <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  if (Steps < 1) begin : gen_bad_steps
    $error("Steps must be at least 1, not %0d.", Steps);
  end
`endif

endmodule
