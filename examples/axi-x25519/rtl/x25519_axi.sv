// SPDX-License-Identifier: Apache-2.0
// X25519 as an AXI4-Lite peripheral. Each number takes eight words, and its first byte has the lowest address.
//
//   0x00  CONTROL  write  Bit 0 starts an operation.
//   0x04  STATUS   read   Bit 0: busy. Bit 1: done, until the next start.
//   0x20  SCALAR   write
//   0x40  U        write
//   0x60  RESULT   read   Zero unless done, so that no value on the way to it can be seen.
//
// A write while the core is busy changes nothing, and is answered with SLVERR.
module x25519_axi (
    input  logic        aclk,
    input  logic        aresetn,
    input  logic [ 6:2] s_axi_awaddr,
    input  logic        s_axi_awvalid,
    output logic        s_axi_awready,
    input  logic [31:0] s_axi_wdata,
    input  logic [ 3:0] s_axi_wstrb,
    input  logic        s_axi_wvalid,
    output logic        s_axi_wready,
    output logic [ 1:0] s_axi_bresp,
    output logic        s_axi_bvalid,
    input  logic        s_axi_bready,
    input  logic [ 6:2] s_axi_araddr,
    input  logic        s_axi_arvalid,
    output logic        s_axi_arready,
    output logic [31:0] s_axi_rdata,
    output logic [ 1:0] s_axi_rresp,
    output logic        s_axi_rvalid,
    input  logic        s_axi_rready,
    output logic        irq
);
  localparam logic [6:0] Control = 7'h00, Status = 7'h04, Scalar = 7'h20, U = 7'h40, Result = 7'h60;
  localparam logic [1:0] Okay = 2'b00, SlaveError = 2'b10;

  logic [255:0] scalar_q, u_q, result;
  logic start, busy, finishing, done_q;

  x25519_ladder ladder (
      .clk_i   (aclk),
      .rst_ni  (aresetn),
      .start_i (start),
      .scalar_i(scalar_q),
      .u_i     (u_q),
      .busy_o  (busy),
      .done_o  (finishing),
      .result_o(result)
  );

  always_ff @(posedge aclk) begin
    if (!aresetn || start) done_q <= 1'b0;
    else if (finishing) done_q <= 1'b1;
  end
  assign irq = done_q;

  // Writing. The address and the data are taken together, in the cycle after both are offered.
  logic writing_q, storing;
  assign s_axi_awready = writing_q;
  assign s_axi_wready  = writing_q;
  assign storing       = writing_q && !busy;
  assign start         = storing && s_axi_awaddr == Control[6:2] && s_axi_wstrb[0] && s_axi_wdata[0];

  always_ff @(posedge aclk) begin
    if (!aresetn) begin
      writing_q    <= 1'b0;
      s_axi_bvalid <= 1'b0;
    end else begin
      writing_q    <= s_axi_awvalid && s_axi_wvalid && !writing_q && !s_axi_bvalid;
      s_axi_bvalid <= writing_q || (s_axi_bvalid && !s_axi_bready);
    end
    if (writing_q) s_axi_bresp <= busy ? SlaveError : Okay;
  end

  always_ff @(posedge aclk) begin
    if (storing) begin
      for (int i = 0; i < 32; i++) begin
        if (s_axi_awaddr[4:2] == 3'(i / 4) && s_axi_wstrb[i%4]) begin
          if (s_axi_awaddr[6:5] == Scalar[6:5]) scalar_q[8*i+:8] <= s_axi_wdata[8*(i%4)+:8];
          if (s_axi_awaddr[6:5] == U[6:5]) u_q[8*i+:8] <= s_axi_wdata[8*(i%4)+:8];
        end
      end
    end
  end

  // Reading.
  logic reading;
  assign s_axi_arready = !s_axi_rvalid;
  assign s_axi_rresp   = Okay;
  assign reading       = s_axi_arvalid && s_axi_arready;

  always_ff @(posedge aclk) begin
    if (!aresetn) s_axi_rvalid <= 1'b0;
    else s_axi_rvalid <= reading || (s_axi_rvalid && !s_axi_rready);

    if (reading) begin
      if (s_axi_araddr == Status[6:2]) s_axi_rdata <= {30'b0, done_q, busy};
      else if (s_axi_araddr[6:5] == Result[6:5] && done_q) s_axi_rdata <= result[32*s_axi_araddr[4:2]+:32];
      else s_axi_rdata <= '0;
    end
  end
endmodule
