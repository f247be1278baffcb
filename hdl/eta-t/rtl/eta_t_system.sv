// The paper's four designs: a CPU, and beside it whichever units the parameters ask for.
//
// Latency: set by the firmware.
// Back-pressure: as cpu_system: one packet at a time. The CPU waits at an access to the multiplier while that runs.
module eta_t_system #(
    parameter int Digit   = 0,     // trits a cycle of the multiplier on the bus; zero for none
    parameter bit Cuber   = 1'b0,  // adds eta_t_cube_instruction
    parameter bit Generic = 1'b0   // adds eta_t_generic_instruction, unless `Cuber` is set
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
    output logic [ 1:0] activity_o,       // the firmware's flags, from bit 0: a product, a cubing
    output logic [ 1:0] activity_start_o  // a pulse as each activity starts
);

  logic reset, read, write, waiting, valid, unused_ports;
  logic [5:0] addr;
  logic [9:0] selector;
  logic [31:0] to_device, from_device, a, b, result;

  assign unused_ports = ^{reset, read, write, addr, to_device, valid, selector, a, b};

  cpu_system #(
      .Flags(2)
  ) u_cpu (
      .*,
      .flags_o           (activity_o),
      .device_read_o     (read),
      .device_write_o    (write),
      .device_addr_o     (addr),
      .device_data_o     (to_device),
      .device_data_i     (from_device),
      .device_wait_i     (waiting),
      .device_interrupt_i(1'b0),
      .device_reset_o    (reset),
      .custom_valid_o    (valid),
      .custom_function_o (selector),
      .custom_a_o        (a),
      .custom_b_o        (b),
      .custom_done_i     (1'b1),
      .custom_result_i   (result)
  );

  if (Digit > 0) begin : gen_multiplier
    eta_t_bus_multiplier #(
        .Digit(Digit)
    ) u_multiplier (
        .clk_i,
        .rst_i  (reset),
        .write_i(write),
        .addr_i (addr[3:0]),
        .data_i (to_device),
        .data_o (from_device),
        .wait_o (waiting)
    );
  end else begin : gen_no_device
    assign {from_device, waiting} = '0;
  end

  if (Cuber) begin : gen_cuber
    eta_t_cube_instruction u_cuber (
        .clk_i,
        .valid_i   (valid),
        .function_i(selector[3:0]),
        .a_i       (a),
        .b_i       (b),
        .result_o  (result)
    );
  end else if (Generic) begin : gen_generic
    eta_t_generic_instruction u_generic (
        .clk_i,
        .valid_i   (valid),
        .function_i(selector[1:0]),
        .a_i       (a),
        .b_i       (b),
        .result_o  (result)
    );
  end else begin : gen_no_instructions
    assign result = '0;
  end

  activity_starts #(
      .Count(2)
  ) u_starts (
      .clk_i,
      .activity_i(activity_o),
      .start_o   (activity_start_o)
  );

endmodule
