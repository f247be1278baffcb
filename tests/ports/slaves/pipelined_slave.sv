// Pipelined Wishbone, 128 bits. It stalls each request for `waits` cycles, and answers in the cycle after it takes it.
module pipelined_slave (
    input  logic         clk, rst_n,
    input  logic [  3:0] waits,
    input  logic [  1:0] write_error, read_error,
    input  logic         careless, unasked,
    input  logic [511:0] image,
    output logic [ 63:0] written,
    output logic [127:0] data,
    input  logic         i_wb_cyc, i_wb_stb, i_wb_we,
    input  logic [  5:4] i_wb_addr,
    input  logic [127:0] i_wb_data,
    output logic [127:0] o_wb_data,
    output logic         o_wb_stall, o_wb_ack, o_wb_err
);

  logic [3:0] waited_q;
  logic takes, fails, writes;

  assign o_wb_stall = waited_q != waits;
  assign takes = rst_n && i_wb_stb && !o_wb_stall;
  assign fails = (i_wb_we ? write_error : read_error) != 0;

  assign writes = i_wb_we && (careless ? i_wb_cyc : takes);
  assign written = writes ? 64'hffff << 16 * i_wb_addr : 0;
  assign data = writes ? i_wb_data : 0;

  always_ff @(posedge clk) begin
    waited_q  <= i_wb_stb && o_wb_stall ? waited_q + 1 : 0;
    o_wb_ack  <= takes && !fails || unasked && i_wb_cyc;
    o_wb_err  <= takes && fails;
    o_wb_data <= image[128*i_wb_addr+:128] ^ {128{!takes}};
  end

`ifndef SYNTHESIS
  default clocking @(posedge clk);
  endclocking
  assert property (!rst_n || !$past(rst_n) |-> !i_wb_cyc && !i_wb_stb);
  assert property (i_wb_stb |-> i_wb_cyc);
  assert property (i_wb_stb && o_wb_stall |=> i_wb_stb && $stable({i_wb_addr, i_wb_we}));
  assert property (i_wb_stb && o_wb_stall && i_wb_we |=> $stable(i_wb_data));
  assert property (takes |=> i_wb_cyc && !i_wb_stb);
`endif

endmodule
