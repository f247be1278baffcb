// A whole core: the CPU with the Montgomery coprocessor on its bus. What it computes is up to its firmware.
//
// Latency: set by the firmware.
// Back-pressure: one packet at a time; the input waits for the firmware to read it, and the firmware for the output
// to be taken.
module coprocessor_platform #(
    parameter int Cores          = 4,    // that share a modular product
    parameter int RegisterBits   = 6,    // a core has 2^RegisterBits registers
    parameter int OffsetBits     = 5,    // a slot has 2^OffsetBits words
    parameter int MicrocodeWords = 1024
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
    output logic [ 4:0] activity_o,       // from bit 0: a product, a sum, a difference, the firmware's two flags
    output logic [ 4:0] activity_start_o  // a pulse as each activity starts
);

  logic read, write, done, reset;
  logic [5:0] addr;
  logic [31:0] to_device, from_device;
  logic [74:0] unused_custom;
  logic unused_addr;

  assign unused_addr = ^addr[5:2];

  cpu_system #(
      .Flags(2)
  ) u_host (
      .*,
      .flags_o           (activity_o[4:3]),
      .device_read_o     (read),
      .device_write_o    (write),
      .device_addr_o     (addr),
      .device_data_o     (to_device),
      .device_data_i     (from_device),
      .device_wait_i     (1'b0),
      .device_interrupt_i(done),
      .device_reset_o    (reset),
      .custom_valid_o    (unused_custom[74]),
      .custom_function_o (unused_custom[73:64]),
      .custom_a_o        (unused_custom[63:32]),
      .custom_b_o        (unused_custom[31:0]),
      .custom_done_i     (1'b1),
      .custom_result_i   ('0)
  );

  coprocessor #(
      .Cores         (Cores),
      .RegisterBits  (RegisterBits),
      .OffsetBits    (OffsetBits),
      .MicrocodeWords(MicrocodeWords)
  ) u_coprocessor (
      .clk_i,
      .rst_i           (reset),
      .read_i          (read),
      .write_i         (write),
      .register_i      (addr[1:0]),
      .data_i          (to_device),
      .data_o          (from_device),
      .interrupt_o     (done),
      .activity_o      (activity_o[2:0]),
      .activity_start_o(activity_start_o[2:0])
  );

  activity_starts #(
      .Count(2)
  ) u_starts (
      .clk_i,
      .activity_i(activity_o[4:3]),
      .start_o   (activity_start_o[4:3])
  );

endmodule
