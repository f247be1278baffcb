// One of the paper's arithmetic units, alone between registers. `Operation` is its number in the manifest.
//
// Latency: 3 cycles from a request's last word to its reply's first.
// Back-pressure: one operation at a time. `in_ready_o` is low while it runs, and the next waits until its reply has
// begun.
module pmi_plus_unit #(
    parameter int         N         = 20,          // the degree of the field
    parameter logic [N:0] Modulus   = 21'h100009,  // the field's polynomial; bit i is the coefficient of x^i
    parameter int         Operation = 4,           // 4 multiplies, 5 is the dot product, others are Frobenius networks
    parameter int         Squarings = 0            // of a Frobenius network; zero for the units with two operands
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
  localparam int DotProduct = 5;

  logic [(Squarings == 0 ? 2 : 1)-1:0][32*stream_pkg::words(N)-1:0] request;
  logic [(Operation == DotProduct ? 1 : N)-1:0] result;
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
    gf2n_multiplier #(
        .N      (N),
        .Modulus(Modulus)
    ) u_unit (
        .a_i      (request[0][N-1:0]),
        .b_i      (request[1][N-1:0]),
        .product_o(result)
    );
  end else if (Operation == DotProduct) begin : gen_dot_product
    assign result = ^(request[0][N-1:0] & request[1][N-1:0]);
  end else begin : gen_frobenius
    gf2n_substitute #(
        .N        (N),
        .Modulus  (Modulus),
        .Squarings(Squarings)
    ) u_unit (
        .a_i     (request[0][N-1:0]),
        .result_o(result)
    );
  end

endmodule
