// The engine with a CPU beside it, which hashes and speaks to it in packets. Writing word 0 of the device sends
// it a word, writing word 1 sends the last, and reading takes a word of its reply.
//
// Latency: set by the CPU's firmware and the engine's program.
// Back-pressure: as cpu_system: one packet at a time. The CPU waits while the engine can take no word, or has none
// to give.
module eta_t_hosted #(
    parameter int Digit = 10  // trits that the multiplier takes in a cycle
) (
    input  logic        clk_i,
    input  logic        rst_i,
    // The streams of packets: see docs/interface.md.
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  logic [31:0] in_data_i,
    input  logic        in_last_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [31:0] out_data_o,
    output logic        out_last_o,
    output logic [ 1:0] activity_o,       // the engine's, from bit 0: a product, a cubing
    output logic [ 1:0] activity_start_o  // a pulse as each activity starts
);

  logic reset, read, write, ready, valid, unused_flag, unused_last, unused_addr;
  logic [5:0] addr;
  logic [31:0] to_device, from_device;
  logic [74:0] unused_custom;

  assign unused_addr = ^addr;

  cpu_system u_cpu (
      .*,
      .flags_o           (unused_flag),
      .device_read_o     (read),
      .device_write_o    (write),
      .device_addr_o     (addr),
      .device_data_o     (to_device),
      .device_data_i     (from_device),
      .device_wait_i     (write ? !ready : !valid),
      .device_interrupt_i(1'b0),
      .device_reset_o    (reset),
      .custom_valid_o    (unused_custom[74]),
      .custom_function_o (unused_custom[73:64]),
      .custom_a_o        (unused_custom[63:32]),
      .custom_b_o        (unused_custom[31:0]),
      .custom_done_i     (1'b1),
      .custom_result_i   ('0)
  );

  eta_t_engine #(
      .Digit     (Digit),
      .Operations(3)
  ) u_engine (
      .clk_i,
      .rst_i      (reset),
      .in_valid_i (write),
      .in_ready_o (ready),
      .in_data_i  (to_device),
      .in_last_i  (addr[0]),
      .out_valid_o(valid),
      .out_ready_i(read),
      .out_data_o (from_device),
      .out_last_o (unused_last),
      .activity_o,
      .activity_start_o
  );

endmodule
