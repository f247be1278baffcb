// The inverse of PMI+'s monomial map alone: by the paper's chain, or, given `Exponent`, by its baseline.
//
// Latency: that of pmi_plus_power_chain or pmi_plus_square_multiply plus 2 cycles, from a request's last word to its
// reply's first.
// Back-pressure: one operation at a time. `in_ready_o` is low while it runs, and the next waits until its reply has
// begun.
module pmi_plus_power #(
    parameter int           N        = 20,          // the degree of the field
    parameter int           Theta    = 4,           // the central map raises to the power 2^Theta + 1
    parameter logic [  N:0] Modulus  = 21'h100009,  // the field's polynomial; bit i is the coefficient of x^i
    parameter logic [N-1:0] Exponent = '0           // for square and multiply; zero chooses the chain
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
    output logic        activity_o,       // high while the power unit runs
    output logic        activity_start_o  // a pulse as each activity starts
);

  logic start, done, unused_key_start, unused_key_valid;
  logic [31:0] unused_key_word;
  logic [N-1:0] base, power;

  assign activity_start_o = start;

  serial_port #(
      .Operation  (3),
      .RequestBits(N),
      .ResultBits (N)
  ) u_port (
      .*,
      .key_start_o(unused_key_start),
      .key_valid_o(unused_key_valid),
      .key_word_o (unused_key_word),
      .start_o    (start),
      .request_o  (base),
      .done_i     (done),
      .result_i   (power),
      .refused_i  (1'b0)
  );

  if (Exponent == '0) begin : gen_chain
    pmi_plus_power_chain #(
        .N      (N),
        .Theta  (Theta),
        .Modulus(Modulus)
    ) u_unit (
        .*,
        .start_i  (start),
        .x_i      (base),
        .running_o(activity_o),
        .done_o   (done),
        .power_o  (power)
    );
  end else begin : gen_square_multiply
    pmi_plus_square_multiply #(
        .N       (N),
        .Modulus (Modulus),
        .Exponent(Exponent)
    ) u_unit (
        .*,
        .start_i  (start),
        .x_i      (base),
        .running_o(activity_o),
        .done_o   (done),
        .power_o  (power)
    );
  end

endmodule
