// A RISC-V CPU (VexRiscv) with its RAM and the streams, and ports for one device and for custom instructions.
// docs/cpu.md has the memory map; hdl/lib/firmware is the other side of it.
//
// Latency: set by the firmware.
// Back-pressure: one packet at a time. The input waits for the firmware to read it. The CPU waits for an input
// word, for room for an output word, for `device_wait_i` to fall and for `custom_done_i`.
module cpu_system #(
    parameter int Flags = 1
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
    output logic [Flags-1:0] flags_o,        // levels that the firmware sets, to mark its activities
    // An access lasts until the device does not make it wait. Two idle cycles follow it.
    output logic        device_read_o,
    output logic        device_write_o,
    output logic [ 5:0] device_addr_o,       // in words
    output logic [31:0] device_data_o,
    input  logic [31:0] device_data_i,       // read in the last cycle of an access
    input  logic        device_wait_i,
    input  logic        device_interrupt_i,  // a level: external interrupt 0
    output logic        device_reset_o,      // high while the CPU is stopped: in reset, and until an image is stored
    // A custom instruction holds its operands until `custom_done_i`.
    output logic        custom_valid_o,
    output logic [ 9:0] custom_function_o,   // funct7, then funct3
    output logic [31:0] custom_a_o,
    output logic [31:0] custom_b_o,
    input  logic        custom_done_i,       // may be tied high, for a unit that answers in the same cycle
    input  logic [31:0] custom_result_i      // read with `custom_done_i`
);

  localparam int MemoryWords = 8192;  // as in hdl/lib/firmware/link.ld
  localparam int AddrBits = $clog2(MemoryWords);

  typedef enum logic [2:0] {
    InputWord,
    InputEnded,
    OutputWord,
    OutputLast,
    SetFlags
  } register_e;

  logic running, image_write, word_valid, reply_ready, fetch_cycle, fetch_strobe, fetch_ack;
  logic data_cycle, data_strobe, data_write, memory_ack, access, own, waiting;
  logic [AddrBits-1:0] image_addr;
  logic [29:0] fetch_addr, data_addr;
  logic [31:0] memory_word, io_word_q, custom_result_q;
  logic [3:0] data_bytes;
  logic access_q, ack_q, ended_q, custom_valid_q, custom_wanted, custom_free, custom_taken;
  logic [41:0] unused_fetch;
  logic [4:0] unused_data;
  logic unused_addr;
  register_e register;

  assign unused_addr = ^{fetch_addr, data_addr};
  assign access = data_cycle && data_strobe && !device_reset_o;
  assign device_addr_o = data_addr[5:0];
  assign register = register_e'(data_addr[2:0]);
  assign own = access_q && !data_addr[6];
  assign device_read_o = access_q && data_addr[6] && !data_write;
  assign device_write_o = access_q && data_addr[6] && data_write;
  assign waiting = !own ? device_wait_i
      : register == InputWord && !word_valid || register inside {OutputWord, OutputLast} && !reply_ready;
  assign custom_free = !custom_valid_q || custom_taken;
  assign custom_valid_o = custom_wanted && custom_free;

  always_ff @(posedge clk_i) begin
    device_reset_o <= rst_i || !running;
    access_q <= access && data_addr[29] && !ack_q && (!access_q || waiting);
    ack_q <= access_q && !waiting;
    io_word_q <= !own ? device_data_i : register == InputWord ? in_data_i : 32'(ended_q);
    if (own && register == InputWord && word_valid) ended_q <= in_last_i;
    if (own && register == SetFlags) flags_o <= device_data_o[Flags-1:0];

    if (custom_free) begin
      custom_valid_q  <= custom_valid_o && custom_done_i;
      custom_result_q <= custom_result_i;
    end
    if (device_reset_o) {flags_o, custom_valid_q} <= '0;
  end

  firmware_port #(
      .MemoryWords(MemoryWords)
  ) u_port (
      .*,
      .running_o    (running),
      .image_write_o(image_write),
      .image_addr_o (image_addr),
      .word_valid_o (word_valid),
      .word_ready_i (own && register == InputWord),
      .reply_valid_i(own && register inside {OutputWord, OutputLast}),
      .reply_ready_o(reply_ready),
      .reply_i      (device_data_o),
      .reply_last_i (register == OutputLast)
  );

  cpu_memory #(
      .Words(MemoryWords)
  ) u_memory (
      .clk_i,
      .image_write_i(image_write),
      .image_addr_i (image_addr),
      .image_word_i (in_data_i),
      .fetch_i      (fetch_cycle && fetch_strobe),
      .fetch_addr_i (fetch_addr[AddrBits-1:0]),
      .fetch_ack_o  (fetch_ack),
      .data_i       (access && !data_addr[29]),
      .data_addr_i  (data_addr[AddrBits-1:0]),
      .data_write_i (data_write ? data_bytes : '0),
      .data_word_i  (device_data_o),
      .data_ack_o   (memory_ack),
      .word_o       (memory_word)
  );

  VexRiscv u_cpu (
      .clk                                  (clk_i),
      .reset                                (device_reset_o),
      .externalResetVector                  ('0),
      .timerInterrupt                       (1'b0),
      .softwareInterrupt                    (1'b0),
      .externalInterruptArray               (32'(device_interrupt_i)),
      .CfuPlugin_bus_cmd_valid              (custom_wanted),
      .CfuPlugin_bus_cmd_ready              (custom_done_i && custom_free),
      .CfuPlugin_bus_cmd_payload_function_id(custom_function_o),
      .CfuPlugin_bus_cmd_payload_inputs_0   (custom_a_o),
      .CfuPlugin_bus_cmd_payload_inputs_1   (custom_b_o),
      .CfuPlugin_bus_rsp_valid              (custom_valid_q),
      .CfuPlugin_bus_rsp_ready              (custom_taken),
      .CfuPlugin_bus_rsp_payload_outputs_0  (custom_result_q),
      .iBusWishbone_CYC                     (fetch_cycle),
      .iBusWishbone_STB                     (fetch_strobe),
      .iBusWishbone_ACK                     (fetch_ack),
      .iBusWishbone_ADR                     (fetch_addr),
      .iBusWishbone_DAT_MISO                (memory_word),
      .iBusWishbone_ERR                     (1'b0),
      .iBusWishbone_WE                      (unused_fetch[41]),
      .iBusWishbone_DAT_MOSI                (unused_fetch[40:9]),
      .iBusWishbone_SEL                     (unused_fetch[8:5]),
      .iBusWishbone_CTI                     (unused_fetch[4:2]),
      .iBusWishbone_BTE                     (unused_fetch[1:0]),
      .dBusWishbone_CYC                     (data_cycle),
      .dBusWishbone_STB                     (data_strobe),
      .dBusWishbone_ACK                     (memory_ack || ack_q),
      .dBusWishbone_WE                      (data_write),
      .dBusWishbone_ADR                     (data_addr),
      .dBusWishbone_DAT_MISO                (ack_q ? io_word_q : memory_word),
      .dBusWishbone_DAT_MOSI                (device_data_o),
      .dBusWishbone_SEL                     (data_bytes),
      .dBusWishbone_ERR                     (1'b0),
      .dBusWishbone_CTI                     (unused_data[4:2]),
      .dBusWishbone_BTE                     (unused_data[1:0])
  );

`ifndef SYNTHESIS
  if (Flags < 1 || Flags > 32) begin : gen_bad_flags
    $error("Flags must be 1 to 32, not %0d.", Flags);
  end
`endif

endmodule
