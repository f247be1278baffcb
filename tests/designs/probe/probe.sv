// y = x + key after `Wait` cycles; zero is refused. `Fault` plants one fault.
module probe #(
    parameter int Wait  = 5,
    parameter int Fault = 0,
    parameter int Depth = 2
) (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  logic [31:0] in_data_i,
    input  logic        in_last_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [31:0] out_data_o,
    output logic        out_last_o,
    output logic        activity_o,
    output logic        activity_start_o
);

  localparam int WrongOnOnes = 1;
  localparam int MissingReset = 2;
  localparam int UnsteadyOutput = 3;
  localparam int Hang = 4;
  localparam int IgnoresValid = 5;
  localparam int NeverRefuses = 6;
  localparam int SlowOnOnes = 7;
  localparam int SecondClock = 8;

  localparam int AddrBits = $clog2(Depth);

  logic unused_key_start, key_valid, request_valid, busy_q, half_clock_q;
  logic [31:0] key_word, key_q, x, sum, y, bias_q, out_data;
  logic [AddrBits-1:0] addr_q;
  logic [7:0] left_q;
  logic [3:0] slow_count_q;
  logic result_valid, result_ready, refused_q;

  assign result_valid = busy_q && left_q == '0 && Fault != Hang;
  assign activity_o = busy_q && left_q != '0;
  assign activity_start_o = request_valid && !busy_q;
  assign sum = x + key_q + bias_q + 32'(Fault == WrongOnOnes && &x);
  assign out_data_o = out_data ^ 32'(Fault == UnsteadyOutput && !out_ready_i)
      ^ 32'(Fault == SecondClock && !out_valid_o && slow_count_q[3]);

  always_ff @(posedge clk_i) begin
    half_clock_q <= !half_clock_q;
    if (key_valid) key_q <= key_word;
    if (activity_start_o) begin
      busy_q <= 1'b1;
      left_q <= 8'(Wait) + 8'(Fault == SlowOnOnes && &x);
      refused_q <= x == '0 && Fault != NeverRefuses;
      addr_q <= x[AddrBits-1:0];
    end else if (activity_o) left_q <= left_q - 1'b1;
    if (rst_i || result_valid && result_ready) busy_q <= 1'b0;
    if (rst_i && Fault != MissingReset) bias_q <= '0;
  end

  always_ff @(posedge half_clock_q) slow_count_q <= slow_count_q + 1'b1;

  ram #(
      .Width(32),
      .Depth(Depth)
  ) u_ram (
      .clk_i,
      .write_i     (activity_start_o),
      .write_addr_i(x[AddrBits-1:0]),
      .write_data_i(sum),
      .read_addr_i (addr_q),
      .read_data_o (y)
  );

  // Takes a word that is not there, once a packet has begun.
  logic inside_q;
  always_ff @(posedge clk_i) begin
    if (in_valid_i && in_ready_o) inside_q <= !in_last_i;
    if (rst_i) inside_q <= 1'b0;
  end

  stream_port #(
      .KeyWords(1)
  ) u_port (
      .*,
      .in_valid_i      (in_valid_i || Fault == IgnoresValid && inside_q),
      .out_data_o      (out_data),
      .key_start_o     (unused_key_start),
      .key_valid_o     (key_valid),
      .key_word_o      (key_word),
      .request_valid_o (request_valid),
      .request_ready_i (!busy_q),
      .request_o       (x),
      .result_valid_i  (result_valid),
      .result_ready_o  (result_ready),
      .result_i        (y),
      .result_refused_i(refused_q)
  );

endmodule
