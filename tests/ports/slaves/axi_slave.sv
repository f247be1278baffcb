// AXI4-Lite, 32 bits. Each request is taken after `waits` cycles, and answered in the next.
module axi_slave (
    input  logic         clk, rst_n,
    input  logic [  3:0] waits,
    input  logic [  1:0] write_error, read_error,
    input  logic         careless, unasked, withdraws, changes, awaits_ready,
    input  logic [511:0] image,
    output logic [ 63:0] written,
    output logic [127:0] data,
    input  logic [  5:0] S_AXI_AWADDR, S_AXI_ARADDR,
    input  logic         S_AXI_AWVALID, S_AXI_WVALID, S_AXI_BREADY, S_AXI_ARVALID, S_AXI_RREADY,
    input  logic [ 31:0] S_AXI_WDATA,
    input  logic [  3:0] S_AXI_WSTRB,
    output logic         S_AXI_AWREADY, S_AXI_WREADY, S_AXI_BVALID, S_AXI_ARREADY, S_AXI_RVALID,
    output logic [  1:0] S_AXI_BRESP, S_AXI_RRESP,
    output logic [ 31:0] S_AXI_RDATA
);

  logic [3:0] aw_waited_q, w_waited_q, ar_waited_q, strobes_q;
  logic [ 5:0] address_q;
  logic [31:0] word_q;
  logic has_address_q, has_word_q, wrote_q, has_read_q, writes;

  assign S_AXI_AWREADY = !has_address_q && aw_waited_q == waits;
  assign S_AXI_WREADY = !has_word_q && w_waited_q == waits;
  assign S_AXI_ARREADY = !has_read_q && ar_waited_q == waits;
  assign S_AXI_BVALID = has_address_q && has_word_q && (S_AXI_BREADY || !awaits_ready) || unasked && S_AXI_WVALID;
  assign S_AXI_RVALID = has_read_q;
  assign S_AXI_BRESP = write_error;
  assign S_AXI_RRESP = read_error;

  assign writes = has_address_q && has_word_q && !wrote_q;
  assign written = writes ? 64'(strobes_q) << address_q : 0;
  assign data = writes ? {4{word_q}} : 0;

  always_ff @(posedge clk) begin
    aw_waited_q <= rst_n && S_AXI_AWVALID && !S_AXI_AWREADY ? aw_waited_q + 1 : 0;
    w_waited_q <= rst_n && S_AXI_WVALID && !S_AXI_WREADY ? w_waited_q + 1 : 0;
    ar_waited_q <= rst_n && S_AXI_ARVALID && !S_AXI_ARREADY ? ar_waited_q + 1 : 0;
    wrote_q <= has_address_q && has_word_q;
    if (S_AXI_AWVALID && S_AXI_AWREADY) has_address_q <= 1'b1;
    // The careless one expects the address to come together with the data.
    if (careless ? S_AXI_WVALID : S_AXI_AWVALID && S_AXI_AWREADY) address_q <= S_AXI_AWADDR;
    if (S_AXI_WVALID && S_AXI_WREADY) {has_word_q, word_q, strobes_q} <= {1'b1, S_AXI_WDATA, S_AXI_WSTRB};
    if (!rst_n || S_AXI_BVALID && S_AXI_BREADY) {has_address_q, has_word_q, wrote_q} <= 0;
    if (!rst_n || S_AXI_RREADY || withdraws) has_read_q <= 1'b0;
    if (changes) S_AXI_RDATA <= ~S_AXI_RDATA;
    if (rst_n && S_AXI_ARVALID && S_AXI_ARREADY) {has_read_q, S_AXI_RDATA} <= {1'b1, image[32*S_AXI_ARADDR[5:2]+:32]};
  end

`ifndef SYNTHESIS
  default clocking @(posedge clk);
  endclocking
  assert property (!rst_n || !$past(rst_n) |-> !S_AXI_AWVALID && !S_AXI_WVALID && !S_AXI_ARVALID);
  assert property (S_AXI_AWVALID && !S_AXI_AWREADY |=> S_AXI_AWVALID && $stable(S_AXI_AWADDR));
  assert property (S_AXI_WVALID && !S_AXI_WREADY |=> S_AXI_WVALID && $stable({S_AXI_WDATA, S_AXI_WSTRB}));
  assert property (S_AXI_ARVALID && !S_AXI_ARREADY |=> S_AXI_ARVALID && $stable(S_AXI_ARADDR));
  assert property (S_AXI_AWVALID |-> S_AXI_AWADDR[1:0] == 0 && !has_address_q);
  assert property (S_AXI_WVALID |-> &S_AXI_WSTRB && !has_word_q);
  assert property (S_AXI_ARVALID |-> S_AXI_ARADDR[1:0] == 0 && !has_address_q && !has_word_q && !has_read_q);
`endif

endmodule
