// The body of the ECP5's multiplier, for which Yosys has only the ports and parameters.
// It covers a multiplier that stands alone, with any of its registers. The netlist check refuses the other uses.

`define PKBENCH_PINS(p) { \
    p``17, p``16, p``15, p``14, p``13, p``12, p``11, p``10, p``9, p``8, p``7, p``6, p``5, p``4, p``3, p``2, p``1, p``0}

wire [3:0] clocks = {CLK3, CLK2, CLK1, CLK0};
wire [3:0] enables = {CE3, CE2, CE1, CE0};
wire [3:0] resets = {RST3, RST2, RST1, RST0};

// For each register in turn: A, B, the pipeline, the output. The last digit of a parameter is its pin.
localparam logic [3:0][31:0] Clocks = {
  32'(REG_OUTPUT_CLK), 32'(REG_PIPELINE_CLK), 32'(REG_INPUTB_CLK), 32'(REG_INPUTA_CLK)
};
localparam logic [3:0][1:0] Enables = {2'(REG_OUTPUT_CE), 2'(REG_PIPELINE_CE), 2'(REG_INPUTB_CE), 2'(REG_INPUTA_CE)};
localparam logic [3:0][1:0] Resets = {
  2'(REG_OUTPUT_RST), 2'(REG_PIPELINE_RST), 2'(REG_INPUTB_RST), 2'(REG_INPUTA_RST)
};

for (genvar i = 0; i < 4; i++) begin : g_stage
  logic [35:0] d, q;
  if (Clocks[i] == "NONE") begin : g_wire
    assign q = d;
  end else begin : g_register
    wire clock = clocks[Clocks[i][1:0]];
    wire clear = RESETMODE == "ASYNC" && resets[Resets[i]];
    initial q = '0;
    always @(posedge clock or posedge clear) begin
      if (clear || resets[Resets[i]]) q <= '0;
      else if (enables[Enables[i]]) q <= d;
    end
  end
end

assign g_stage[0].d = {{18{SIGNEDA & A17}}, `PKBENCH_PINS(A)};
assign g_stage[1].d = {{18{SIGNEDB & B17}}, `PKBENCH_PINS(B)};
assign g_stage[2].d = g_stage[0].q * g_stage[1].q;
assign g_stage[3].d = g_stage[2].q;
assign {P35, P34, P33, P32, P31, P30, P29, P28, P27, P26, P25, P24, P23, P22, P21, P20, P19, P18} = g_stage[3].q[35:18];
assign `PKBENCH_PINS(P) = g_stage[3].q[17:0];

`undef PKBENCH_PINS
