// One core: seven instructions, no branches, and no interlocks. An instruction reads its registers, then
// multiplies or uses the memory, then adds and writes. Register 0 is zero.
//
// Latency: a result can be operand a or b 3 cycles after its instruction, and operand c after 2. The high word and
// the carry serve the very next instruction.
// Back-pressure: none. It takes an instruction a cycle, so the microcode must keep these distances.
module coprocessor_core
  import coprocessor_pkg::*;
#(
    parameter int RegisterBits = 6  // it has 2^RegisterBits registers
) (
    input  logic                        clk_i,
    input  logic                        rst_i,
    input  logic [4*RegisterBits+3:0]   instruction_i,  // an instruction_t, below; all zeros does nothing
    output logic                        store_o,        // a pulse, a cycle after a St
    output logic [              31:0]   store_word_o,   // with `store_o`
    input  logic [              31:0]   load_word_i     // read two cycles after a Ld
);

  typedef struct packed {
    opcode_e                 opcode;
    logic                    chained;  // takes the high word or the carry
    logic [RegisterBits-1:0] d;
    logic [RegisterBits-1:0] a;
    logic [RegisterBits-1:0] b;
    logic [RegisterBits-1:0] c;
  } instruction_t;

  instruction_t reading, multiplying_q, adding_q;
  logic [31:0] a, b, c, a_q, b_q, high_q, result;
  logic [31:0] low_low_q, low_high_q, high_low_q, high_high_q;
  logic [63:0] mac;
  logic [32:0] sum;
  logic carry_q, subtracting, unused_fields;

  assign reading = instruction_i;
  assign unused_fields = ^{adding_q.a, adding_q.b, adding_q.c};
  assign store_o = multiplying_q.opcode == St;
  assign store_word_o = a;

  assign subtracting = adding_q.opcode == Sub;
  assign mac = {high_high_q, low_low_q} + (64'(low_high_q) << 16) + (64'(high_low_q) << 16) + 64'(c)
      + (adding_q.chained ? 64'(high_q) : '0);
  assign sum = 33'(a_q) + 33'(b_q) + 33'(subtracting != (adding_q.chained && carry_q));

  always_comb begin
    unique case (adding_q.opcode)
      Mac: result = mac[31:0];
      Ld: result = load_word_i;
      Sel: result = carry_q ? a_q : b_q;
      default: result = sum[31:0];
    endcase
  end

  always_ff @(posedge clk_i) begin
    multiplying_q <= reading;
    adding_q <= multiplying_q;
    a_q <= a;
    b_q <= multiplying_q.opcode == Sub ? ~b : b;
    low_low_q <= a[15:0] * b[15:0];
    low_high_q <= a[15:0] * b[31:16];
    high_low_q <= a[31:16] * b[15:0];
    high_high_q <= a[31:16] * b[31:16];
    if (adding_q.opcode == Mac) high_q <= mac[63:32];
    if (adding_q.opcode inside {Add, Sub}) carry_q <= sum[32] != subtracting;
    // Reset sums zeros into register 0.
    if (rst_i) begin
      {a_q, b_q} <= '0;
      adding_q <= '0;
    end
  end

  register_file #(
      .Width(32),
      .Depth(1 << RegisterBits),
      .Ports(3)
  ) u_registers (
      .clk_i,
      .write_i     (rst_i || adding_q.d != '0),
      .write_addr_i(adding_q.d),
      .write_data_i(result),
      .read_addr_i ({reading.a, reading.b, multiplying_q.c}),
      .read_data_o ({a, b, c})
  );

`ifndef SYNTHESIS
  if (RegisterBits < 1) begin : gen_bad_register_bits
    $error("RegisterBits must be at least 1, not %0d.", RegisterBits);
  end
`endif

endmodule
