// The engine's 256 slots, its adder and its multiplier. Values are signed, and a sum is not reduced.
//
// Latency: a sum can be read 5 cycles after its instruction. Take must follow Multiply by exactly Limbs + 10.
// Back-pressure: none. It takes an instruction a cycle and has no interlocks, so the program must keep these
// distances.
module montgomery_datapath
  import engine_pkg::*;
#(
    parameter  int Limbs = 4,          // of 17 bits each
    localparam int Width = 17 * Limbs
) (
    input  logic             clk_i,
    input  logic [Width-1:0] modulus_i,      // P, which is odd; it holds still
    input  logic [Width-1:0] inverse_i,      // 1 / P mod 2^Width; it holds still
    input  instruction_t     instruction_i,
    input  logic [Width-1:0] field_i,        // read a cycle after Input
    output logic [Width-1:0] sum_o,          // of the instruction 4 cycles ago
    output logic             send_o,         // a pulse: `sum_o` is the sum of a Send
    output logic             refuse_o        // a pulse, with the `sum_o` of a Less whose a was not below its b
);

  localparam int Half = Width / 2;

  typedef struct packed {
    logic       write;
    logic       send;
    logic       compare;
    logic [7:0] slot;
  } retire_t;

  opcode_e opcode;
  retire_t retire;
  logic take_q, input_q, subtract_q, borrow_q, unused_pause;
  logic [1:0] multiply_q;
  logic [Width-1:0] a, b, a_q, b_q, product_low, product_high;
  logic [Width-1:Half] a_high_q, b_high_q;
  logic [Half:0] low_q;

  assign opcode = instruction_i.opcode;
  assign unused_pause = ^instruction_i.pause;
  assign send_o = retire.send;
  assign refuse_o = retire.compare && !sum_o[Width-1];

  always_ff @(posedge clk_i) begin
    take_q <= opcode == Take;
    input_q <= opcode == Input;
    subtract_q <= opcode inside {Subtract, Less};
    multiply_q <= {multiply_q[0], opcode == Multiply};

    a_q <= input_q ? '0 : take_q ? product_low : a;
    b_q <= input_q ? field_i : take_q ? product_high : b ^ {Width{subtract_q}};
    borrow_q <= subtract_q;

    // The carry chain is cut in two, and the upper half is a cycle behind.
    low_q <= (Half + 1)'(({1'b0, a_q[Half-1:0], 1'b1} + {1'b0, b_q[Half-1:0], borrow_q}) >> 1);
    a_high_q <= a_q[Width-1:Half];
    b_high_q <= b_q[Width-1:Half];
    sum_o <= {(Width - Half)'(({a_high_q, 1'b1} + {b_high_q, low_q[Half]}) >> 1), low_q[Half-1:0]};
  end

  delay #(
      .Width ($bits(retire_t)),
      .Cycles(4)
  ) u_retire (
      .clk_i,
      .rst_i (1'b0),
      .data_i({opcode inside {Add, Subtract, Take, Input}, opcode == Send, opcode == Less, instruction_i.d}),
      .data_o(retire)
  );

  register_file #(
      .Width(Width),
      .Depth(256),
      .Ports(2)
  ) u_slots (
      .clk_i,
      .write_i     (retire.write),
      .write_addr_i(retire.slot),
      .write_data_i(sum_o),
      .read_addr_i ({instruction_i.a, instruction_i.b}),
      .read_data_o ({a, b})
  );

  montgomery_pipeline #(
      .Limbs(Limbs)
  ) u_multiplier (
      .*,
      .start_i(multiply_q[1]),
      .x_i    (a_q),
      .y_i    (b_q),
      .low_o  (product_low),
      .high_o (product_high)
  );

endmodule
