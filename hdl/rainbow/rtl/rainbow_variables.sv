// Lays out a signer's variables as its schedule numbers them: the constant 1, then u, then the digest.
module rainbow_variables
  import gf256_pkg::*;
#(
    parameter  int V1        = 17,
    parameter  int O1        = 12,
    parameter  int V2        = 1,
    parameter  int O2        = 12,
    localparam int M         = O1 + O2,
    localparam int VinegarAt = 4 * stream_pkg::words(8 * M)
) (
    input  element_t [VinegarAt+V1+V2-1:0] request_i,
    input  element_t [O1-1:0]              oil1_i,
    input  element_t [O2-1:0]              oil2_i,
    output element_t [V1+V2+2*M:0]         variables_o
);

  logic unused_padding;

  assign unused_padding = ^request_i;
  assign variables_o = {request_i[0+:M], oil2_i, request_i[VinegarAt+V1+:V2], oil1_i, request_i[VinegarAt+:V1], 8'd1};

endmodule
