// AHB-Lite, 64 bits. A data phase has `waits` wait states. It knows the end of an address phase only by HREADY.
module ahb_slave (
    input  logic         clk, rst_n,
    input  logic [  3:0] waits,
    input  logic [  1:0] write_error, read_error,
    input  logic         careless, bare, slow_when_idle,
    input  logic [511:0] image,
    output logic [ 63:0] written,
    output logic [127:0] data,
    input  logic         HSEL, HWRITE, HREADY, HMASTLOCK,
    input  logic [  5:0] HADDR,
    input  logic [  1:0] HTRANS,
    input  logic [  2:0] HSIZE, HBURST,
    input  logic [ 63:0] HWDATA,
    output logic [ 63:0] HRDATA,
    output logic         HREADYOUT, HRESP
);

  logic [3:0] waited_q;
  logic [2:0] word_q;
  logic selected_q, active_q, write_q, writes;

  // While another is selected, nobody listens to these.
  assign HREADYOUT = selected_q && (waited_q == waits || !active_q && !slow_when_idle);
  assign HRESP = !selected_q || active_q && (write_q ? write_error : read_error) != 0;
  assign HRDATA = image[64*word_q+:64] ^ {64{!HREADYOUT}};

  assign writes = active_q && write_q && HREADYOUT;
  assign written = writes ? 64'hff << 8 * word_q : 0;
  assign data = writes ? {2{HWDATA}} : 0;

  always_ff @(posedge clk) begin
    waited_q <= HREADY ? 0 : waited_q + 1;
    if (HREADY) {selected_q, active_q, write_q, word_q} <= {HSEL, HSEL && (HTRANS[1] || careless), HWRITE, HADDR[5:3]};
    if (!rst_n) {selected_q, active_q, waited_q} <= 0;
  end

`ifndef SYNTHESIS
  default clocking @(posedge clk);
  endclocking
  assert property (!rst_n |-> HTRANS == 0);
  assert property (selected_q |-> HREADY == HREADYOUT);
  assert property (HADDR[2:0] == 0 && !HTRANS[0] && HBURST == 0 && !HMASTLOCK);
  assert property (HTRANS[1] |-> HSEL && (HSIZE == 3 || bare));
  assert property (HTRANS[1] && !HREADY |=> $stable({HTRANS, HADDR, HWRITE}));
  assert property (active_q && write_q && !HREADY && !careless |=> $stable(HWDATA));
`endif

endmodule
