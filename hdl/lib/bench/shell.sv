// The top level of every synthesis: it registers each port of the core and narrows them to five pins.
// So every path of the core runs from a register to a register, on any device and in any package.
// It is for measuring only: it does not keep the streams' handshake.
module shell (
    input  logic clk_i,
    input  logic rst_i,
    input  logic shift_i,
    input  logic serial_i,
    output logic serial_o
);

  localparam int Bits = 35;  // a word and three handshake signals, each way

  logic rst_q, shift_q;
  logic [Bits-1:0] inputs_q, outputs_d, outputs_q, signature_q;
  logic [31:0] unused_activity, unused_activity_start;

  always_ff @(posedge clk_i) begin
    rst_q   <= rst_i;
    shift_q <= shift_i;
    if (shift_q) inputs_q <= {inputs_q[Bits-2:0], serial_i};
    outputs_q <= outputs_d;
    // Each output reaches the pin after its own delay, so that no two cancel and all are kept.
    signature_q <= (signature_q << 1) ^ outputs_q;
  end

  assign serial_o = signature_q[Bits-1];

  dut u_dut (
      .clk_i,
      .rst_i           (rst_q),
      .in_valid_i      (inputs_q[34]),
      .in_last_i       (inputs_q[33]),
      .out_ready_i     (inputs_q[32]),
      .in_data_i       (inputs_q[31:0]),
      .out_valid_o     (outputs_d[34]),
      .out_last_o      (outputs_d[33]),
      .in_ready_o      (outputs_d[32]),
      .out_data_o      (outputs_d[31:0]),
      .activity_o      (unused_activity),
      .activity_start_o(unused_activity_start)
  );

endmodule
