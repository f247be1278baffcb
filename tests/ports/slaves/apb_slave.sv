// APB, 8 bits. PREADY comes after `waits` cycles of access; until then, PRDATA is wrong and PSLVERR high.
module apb_slave (
    input  logic         clk, rst_n,
    input  logic [  3:0] waits,
    input  logic [  1:0] write_error, read_error,
    input  logic         careless, bare,
    input  logic [511:0] image,
    output logic [ 63:0] written,
    output logic [127:0] data,
    input  logic         psel_i, penable_i, pwrite_i, pstrb_i,
    input  logic [  5:0] paddr_i,
    input  logic [  7:0] pwdata_i,
    output logic [  7:0] prdata_o,
    output logic         pready_o, pslverr_o
);

  logic [3:0] waited_q;
  logic ends, writes;

  assign pready_o = waited_q == waits;  // It means nothing outside the access.
  assign ends = psel_i && penable_i && pready_o;
  assign pslverr_o = !ends || (pwrite_i ? write_error : read_error) != 0;
  assign prdata_o = image[8*paddr_i+:8] ^ {8{!ends}};

  assign writes = pwrite_i && pstrb_i && (ends || careless && !psel_i);
  assign written = 64'(writes) << paddr_i;
  assign data = writes ? {16{pwdata_i}} : 0;

  always_ff @(posedge clk) waited_q <= psel_i && penable_i && !pready_o ? waited_q + 1 : 0;

`ifndef SYNTHESIS
  default clocking @(posedge clk);
  endclocking
  assert property (!rst_n |-> !psel_i);
  assert property (psel_i && !ends |=> psel_i && penable_i && $stable({paddr_i, pwrite_i, pstrb_i}));
  assert property (psel_i && !ends && pwrite_i |=> $stable(pwdata_i));
  assert property (!psel_i || ends |=> !penable_i);
  assert property (psel_i |-> pstrb_i == pwrite_i || bare);
`endif

endmodule
