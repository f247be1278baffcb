// Gives each word of a stream back in the next cycle, with 0xee for each byte that was not kept.
module echo (
    input  logic        clk, rst_n,
    input  logic        careless, withdraws, hates_gaps,
    input  logic        s_tvalid, s_tlast, m_tready,
    input  logic [ 3:0] s_tkeep,
    input  logic [31:0] s_tdata,
    output logic        m_tvalid, m_tlast, s_tready,
    output logic [ 3:0] m_tkeep,
    output logic [31:0] m_tdata
);

  assign s_tready = !m_tvalid || m_tready || withdraws;

  always_ff @(posedge clk) begin
    if (s_tready) begin
      {m_tvalid, m_tlast, m_tkeep} <= {s_tvalid, s_tlast, s_tkeep >> careless};
      for (int i = 0; i < 4; i++) m_tdata[8*i+:8] <= s_tkeep[i] ? s_tdata[8*i+:8] : 8'hee;
    end
    if (!rst_n) m_tvalid <= 1'b0;
  end

`ifndef SYNTHESIS
  default clocking @(posedge clk);
  endclocking
  assert property (s_tvalid && !s_tready |=> s_tvalid && $stable({s_tdata, s_tlast, s_tkeep}));
  assert property (s_tvalid && !s_tlast |-> &s_tkeep);
  assert property (hates_gaps && s_tvalid && !s_tlast |=> s_tvalid)
  else $error("a gap");
`endif

endmodule
