// Delays a signal by a fixed number of cycles, which may be zero. Tie `rst_i` low for plain data.
//
// Latency: `Cycles`.
// Back-pressure: none; it shifts in every cycle.
module delay #(
    parameter int Width  = 1,
    parameter int Cycles = 1
) (
    input  logic             clk_i,
    input  logic             rst_i,   // clears every stage; no effect if `Cycles` is 0
    input  logic [Width-1:0] data_i,
    output logic [Width-1:0] data_o
);

  if (Cycles == 0) begin : gen_wire
    logic unused_clocking;
    assign unused_clocking = clk_i ^ rst_i;
    assign data_o = data_i;
  end else begin : gen_registers
    logic [Cycles-1:0][Width-1:0] stages_q;
    always_ff @(posedge clk_i) begin
      stages_q[0] <= rst_i ? '0 : data_i;
      for (int i = 1; i < Cycles; i++) stages_q[i] <= rst_i ? '0 : stages_q[i-1];
    end
    assign data_o = stages_q[Cycles-1];
  end

`ifndef SYNTHESIS
  if (Width < 1) begin : gen_bad_width
    $error("Width must be at least 1, not %0d.", Width);
  end
  if (Cycles < 0) begin : gen_bad_cycles
    $error("Cycles must be at least 0, not %0d.", Cycles);
  end
`endif

endmodule
