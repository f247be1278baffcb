// One of the paper's arithmetic units, alone between registers. `Operation` is its number in the manifest.
//
// Latency: 3 cycles from a request's last word to its reply's first.
// Back-pressure: one operation at a time. `in_ready_o` is low while it runs, and the next waits until its reply has
// begun.
module rainbow_unit
  import gf256_pkg::*;
#(
    parameter int Polynomial = 'h14d,  // the field's; bit i is the coefficient of x^i
    parameter int Operation  = 4       // 4 multiplies two elements, 5 three, and 6 is the partial inverter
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
    output logic        out_last_o
);

  localparam int Multiply = 4;
  localparam int Multiply3 = 5;
  localparam int PartialInvert = 6;
  localparam int Operands = Operation == Multiply ? 2 : Operation == Multiply3 ? 3 : 1;

  logic [Operands-1:0][3:0][7:0] request;  // a word for each operand
  element_t [(Operation == PartialInvert ? 3 : 1)-1:0] result;
  logic unused_padding;

  assign unused_padding = ^request;

  unit_port #(
      .Operation  (Operation),
      .RequestBits($bits(request)),
      .ResultBits ($bits(result))
  ) u_port (
      .*,
      .request_o(request),
      .result_i (result)
  );

  if (Operation == Multiply) begin : gen_multiplier
    gf256_multiplier #(
        .Polynomial(Polynomial)
    ) u_unit (
        .a_i      (request[0][0]),
        .b_i      (request[1][0]),
        .product_o(result)
    );
  end else if (Operation == Multiply3) begin : gen_multiplier3
    gf256_multiplier3 #(
        .Polynomial(Polynomial)
    ) u_unit (
        .a_i      (request[0][0]),
        .b_i      (request[1][0]),
        .c_i      (request[2][0]),
        .product_o(result)
    );
  end else begin : gen_partial_inverter
    rainbow_partial_inverter #(
        .Polynomial(Polynomial)
    ) u_unit (
        .b_i      (request[0][0]),
        .factors_o(result)
    );
  end

endmodule
