// One engine behind every kind of bus, so that one simulator serves them all. Each slave asserts its bus's rules for
// the master, and has its ports named in another manner.
module slaves (
    input  logic         clk, rst_n,
    input  logic [  7:0] key,
    output logic         done, error,

    // A test ties these.
    input  logic [  5:0] delay,
    input  logic [  3:0] waits,
    input  logic         starts_on_reset, retries, slow_when_idle, hates_gaps,
    input  logic         bare,  // The manifest leaves out the optional signals.
    // And these, for a fault. A careless slave heeds a signal while it means nothing; a 1 at that slave's place.
    input  logic [  6:0] careless,
    input  logic [  1:0] write_error, read_error,
    input  logic         leaks, unasked, withdraws, changes, awaits_ready,

    input  logic [  5:0] S_AXI_AWADDR, S_AXI_ARADDR,
    input  logic         S_AXI_AWVALID, S_AXI_WVALID, S_AXI_BREADY, S_AXI_ARVALID, S_AXI_RREADY,
    input  logic [ 31:0] S_AXI_WDATA,
    input  logic [  3:0] S_AXI_WSTRB,
    output logic         S_AXI_AWREADY, S_AXI_WREADY, S_AXI_BVALID, S_AXI_ARREADY, S_AXI_RVALID,
    output logic [  1:0] S_AXI_BRESP, S_AXI_RRESP,
    output logic [ 31:0] S_AXI_RDATA,

    input  logic         psel_i, penable_i, pwrite_i, pstrb_i,
    input  logic [  5:0] paddr_i,
    input  logic [  7:0] pwdata_i,
    output logic [  7:0] prdata_o,
    output logic         pready_o, pslverr_o,

    input  logic         HSEL, HWRITE, HREADY, HMASTLOCK,
    input  logic [  5:0] HADDR,
    input  logic [  1:0] HTRANS,
    input  logic [  2:0] HSIZE, HBURST,
    input  logic [ 63:0] HWDATA,
    output logic [ 63:0] HRDATA,
    output logic         HREADYOUT, HRESP,

    input  logic         wbs_cyc_i, wbs_stb_i, wbs_we_i,
    input  logic [  3:0] wbs_adr_i, wbs_sel_i,
    input  logic [ 31:0] wbs_dat_i,
    output logic [ 31:0] wbs_dat_o,
    output logic         wbs_ack_o, wbs_err_o, wbs_rty_o,

    input  logic         i_wb_cyc, i_wb_stb, i_wb_we,
    input  logic [  5:4] i_wb_addr,
    input  logic [127:0] i_wb_data,
    output logic [127:0] o_wb_data,
    output logic         o_wb_stall, o_wb_ack, o_wb_err,

    input  logic         ram_read,
    input  logic [  1:0] ram_strobe,
    input  logic [  4:0] ram_address,
    input  logic [ 15:0] ram_write_data,
    output logic [ 15:0] ram_read_data,
    output logic         ram_ready,

    input  logic         s_tvalid, s_tlast, m_tready,
    input  logic [  3:0] s_tkeep,
    input  logic [ 31:0] s_tdata,
    output logic         m_tvalid, m_tlast, s_tready,
    output logic [  3:0] m_tkeep,
    output logic [ 31:0] m_tdata
);

  logic [511:0] image;
  logic [63:0] written, masks[6];
  logic [127:0] data, words[6];

  assign written = masks[0] | masks[1] | masks[2] | masks[3] | masks[4] | masks[5];
  assign data = words[0] | words[1] | words[2] | words[3] | words[4] | words[5];

  engine u_engine (.*);
  axi_slave u_axi (.careless(careless[0]), .written(masks[0]), .data(words[0]), .*);
  apb_slave u_apb (.careless(careless[1]), .written(masks[1]), .data(words[1]), .*);
  ahb_slave u_ahb (.careless(careless[2]), .written(masks[2]), .data(words[2]), .*);
  classic_slave u_classic (.careless(careless[3]), .written(masks[3]), .data(words[3]), .*);
  pipelined_slave u_pipelined (.careless(careless[4]), .written(masks[4]), .data(words[4]), .*);
  memory_slave u_memory (.careless(careless[5]), .written(masks[5]), .data(words[5]), .*);
  echo u_echo (.careless(careless[6]), .*);

endmodule
