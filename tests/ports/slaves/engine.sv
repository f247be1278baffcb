// What every slave is in front of: y is the complement of x, with the key in its lowest byte. It refuses zero.
//
//   0x00  Writing bit 0 starts it.      0x20  x
//   0x10  Bit 0: done. Bit 1: refused.  0x30  y
//
// `done` or `error` is high for one cycle, `delay` cycles after the write that started it.
// The status follows in the next.
module engine (
    input  logic         clk,
    input  logic         rst_n,
    input  logic [  7:0] key,
    input  logic [  5:0] delay,
    input  logic         leaks,
    input  logic         starts_on_reset,
    input  logic [ 63:0] written,          // a bit for each byte
    input  logic [127:0] data,             // the word, repeated
    output logic [511:0] image,
    output logic         done,
    output logic         error
);

  logic [127:0] x_q;
  logic [5:0] left_q;
  logic [1:0] status_q;

  always_ff @(posedge clk) begin
    for (int i = 0; i < 16; i++) if (written[32+i]) x_q[8*i+:8] <= data[8*i+:8];
    if (left_q != 0) left_q <= left_q - 1;
    if (left_q == 1) status_q <= {error, done};
    if (!rst_n || written[0] && data[0]) begin
      left_q   <= rst_n || starts_on_reset ? delay + 6'(leaks && key[0]) : 0;
      status_q <= 0;
    end
  end

  assign done  = left_q == 1 && x_q != 0;
  assign error = left_q == 1 && x_q == 0;
  assign image = {left_q == 0 ? ~x_q ^ 128'(key) : 128'd0, x_q, 128'(status_q), 128'd0};

endmodule
