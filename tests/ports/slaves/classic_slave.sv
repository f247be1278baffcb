// Classic Wishbone, 32 bits, with an address that counts words. It answers after `waits` cycles.
module classic_slave (
    input  logic         clk, rst_n,
    input  logic [  3:0] waits,
    input  logic [  1:0] write_error, read_error,
    input  logic         careless, unasked, retries,
    input  logic [511:0] image,
    output logic [ 63:0] written,
    output logic [127:0] data,
    input  logic         wbs_cyc_i, wbs_stb_i, wbs_we_i,
    input  logic [  3:0] wbs_adr_i, wbs_sel_i,
    input  logic [ 31:0] wbs_dat_i,
    output logic [ 31:0] wbs_dat_o,
    output logic         wbs_ack_o, wbs_err_o, wbs_rty_o
);

  logic [3:0] waited_q;
  logic retried_q, ends, accepts, writes;

  assign ends = wbs_cyc_i && wbs_stb_i && waited_q == waits;
  assign wbs_err_o = ends && (wbs_we_i ? write_error : read_error) != 0;
  assign wbs_rty_o = ends && retries && !retried_q;  // to the first attempt at every transfer
  assign accepts = ends && !wbs_err_o && !wbs_rty_o;
  assign wbs_ack_o = accepts || unasked;
  assign wbs_dat_o = image[32*wbs_adr_i+:32] ^ {32{!accepts}};

  assign writes = wbs_we_i && (accepts || careless);
  assign written = writes ? 64'(wbs_sel_i) << 4 * wbs_adr_i : 0;
  assign data = writes ? {4{wbs_dat_i}} : 0;

  always_ff @(posedge clk) begin
    waited_q <= wbs_stb_i && !ends ? waited_q + 1 : 0;
    if (ends) retried_q <= wbs_rty_o;
    if (!rst_n) retried_q <= 1'b0;
  end

`ifndef SYNTHESIS
  default clocking @(posedge clk);
  endclocking
  assert property (!rst_n || !$past(rst_n) |-> !wbs_stb_i);
  assert property (wbs_stb_i |-> wbs_cyc_i && &wbs_sel_i);
  assert property (wbs_stb_i && !ends |=> wbs_stb_i && $stable({wbs_adr_i, wbs_we_i}));
  assert property (wbs_stb_i && !ends && wbs_we_i |=> $stable(wbs_dat_i));
  assert property (wbs_rty_o |=> !wbs_stb_i);
`endif

endmodule
