// The cuber, alone between registers.
//
// Latency: 3 cycles from a request's last word to its reply's first.
// Back-pressure: one operation at a time. `in_ready_o` is low while it runs, and the next waits until its reply has
// begun.
module eta_t_cube
  import gf3_pkg::*;
(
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

  trits_t request;
  element_t cube;

  unit_port #(
      .Operation  (2),
      .RequestBits($bits(request)),
      .ResultBits ($bits(cube))
  ) u_port (
      .*,
      .request_o(request),
      .result_i (to_trits(cube))
  );

  gf3_cuber u_cuber (
      .a_i   (from_trits(request)),
      .cube_o(cube)
  );

endmodule
