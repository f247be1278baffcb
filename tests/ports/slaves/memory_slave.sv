// A memory's port of 16 bits, which is ready after `waits` cycles. It is read in that same cycle.
module memory_slave (
    input  logic         clk, rst_n,
    input  logic [  3:0] waits,
    input  logic         careless,
    input  logic [511:0] image,
    output logic [ 63:0] written,
    output logic [127:0] data,
    input  logic         ram_read,
    input  logic [  1:0] ram_strobe,
    input  logic [  4:0] ram_address,
    input  logic [ 15:0] ram_write_data,
    output logic [ 15:0] ram_read_data,
    output logic         ram_ready
);

  logic [3:0] waited_q;
  logic asked, writes;

  assign asked = ram_read || ram_strobe != 0;
  assign ram_ready = waited_q == waits;
  assign ram_read_data = image[16*ram_address+:16] ^ {16{!(ram_read && ram_ready)}};

  assign writes = ram_ready && (ram_strobe != 0 || careless && !ram_read);
  assign written = writes ? 64'd3 << 2 * ram_address : 0;
  assign data = writes ? {8{ram_write_data}} : 0;

  always_ff @(posedge clk) waited_q <= asked && !ram_ready ? waited_q + 1 : 0;

`ifndef SYNTHESIS
  default clocking @(posedge clk);
  endclocking
  assert property (asked |-> rst_n && ram_strobe == {2{!ram_read}});
  assert property (asked && !ram_ready |=> $stable({ram_read, ram_strobe, ram_address}));
  assert property (ram_strobe != 0 && !ram_ready |=> $stable(ram_write_data));
`endif

endmodule
