// Rainbow verification: evaluates the public key at the signature, `Columns` monomials a cycle, and
// compares with the digest, in constant time. Unless `Pipelined`, each term is one three-input product.
//
// Latency: quadratic_pkg::steps(N + 1, Columns) + 5 cycles from a request's last word to its reply's first, and 2
// more if `Pipelined`.
// Back-pressure: one operation at a time. `in_ready_o` is low while it runs, and the next waits until its reply has
// begun.
module rainbow_verify
  import gf256_pkg::*;
#(
    parameter int Polynomial = 'h14d,  // the field's; bit i is the coefficient of x^i
    parameter int N          = 42,     // bytes of a signature
    parameter int M          = 24,     // bytes of a digest
    parameter int Columns    = 4,
    parameter bit Pipelined  = 1'b1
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
    output logic        activity_o,       // high for each step that joins the sum
    output logic        activity_start_o  // a pulse as each activity starts
);

  localparam int Steps = quadratic_pkg::steps(N + 1, Columns);  // the constant 1 is a variable too
  localparam int SignatureAt = 4 * stream_pkg::words(8 * M);

  typedef element_t [M-1:0] column_t;

  logic key_start, key_valid, unused_key_next, unused_padding, start, turning, last_step, done, valid_q;
  logic [31:0] key_word;
  logic [math_pkg::index_bits(Steps)-1:0] step;
  element_t [SignatureAt+N-1:0] request;
  element_t [Columns-1:0] left, right;
  column_t [Columns-1:0] columns, terms;
  column_t step_sum, sum_q;

  assign unused_padding = ^request;

  // The sum starts from the digest, so a valid signature leaves zero.
  always_ff @(posedge clk_i) begin
    if (start) sum_q <= request[0+:M];
    else if (activity_o) sum_q <= sum_q ^ step_sum;
    valid_q <= sum_q == '0;
  end

  serial_port #(
      .Operation  (2),
      .KeyWords   (Steps * stream_pkg::words($bits(columns))),
      .RequestBits($bits(request)),
      .ResultBits (1)
  ) u_port (
      .*,
      .key_start_o(key_start),
      .key_valid_o(key_valid),
      .key_word_o (key_word),
      .start_o    (start),
      .request_o  (request),
      .done_i     (done),
      .result_i   (valid_q),
      .refused_i  (1'b0)
  );

  step_counter #(
      .Steps(Steps)
  ) u_steps (
      .clk_i,
      .rst_i,
      .start_i  (start),
      .running_o(turning),
      .step_o   (step),
      .last_o   (last_step)
  );

  monomial_rings #(
      .Variables(N + 1),
      .Width    (8),
      .Columns  (Columns)
  ) u_rings (
      .clk_i,
      .load_i (!turning),
      .turn_i (turning),
      .x_i    ({8'd1, request[SignatureAt+:N]}),
      .left_o (left),
      .right_o(right)
  );

  key_ram #(
      .Width($bits(columns)),
      .Depth(Steps)
  ) u_key (
      .clk_i,
      .key_start_i(key_start),
      .key_valid_i(key_valid),
      .key_word_i (key_word),
      .key_next_o (unused_key_next),
      .addr_i     (step),
      .row_o      (columns)
  );

  for (genvar j = 0; j < Columns; j++) begin : gen_columns
    if (Pipelined) begin : gen_shared_monomial
      element_t monomial_q;
      multiples_t matrix_q;
      column_t column_q;
      always_ff @(posedge clk_i) begin
        monomial_q <= multiply(left[j], right[j], 8'(Polynomial));
        matrix_q <= multiples(monomial_q, 8'(Polynomial));
        column_q <= columns[j];
        for (int i = 0; i < M; i++) terms[j][i] <= apply(matrix_q, column_q[i]);
      end
    end else begin : gen_three_inputs
      element_t left_q, right_q;
      always_ff @(posedge clk_i) {left_q, right_q} <= {left[j], right[j]};
      for (genvar i = 0; i < M; i++) begin : gen_terms
        gf256_multiplier3 #(
            .Polynomial(Polynomial)
        ) u_product (
            .a_i      (left_q),
            .b_i      (right_q),
            .c_i      (columns[j][i]),
            .product_o(terms[j][i])
        );
      end
    end
  end

  xor_tree #(
      .Count(Columns),
      .Width(8 * M)
  ) u_sum (
      .clk_i,
      .terms_i(terms),
      .sum_o  (step_sum)
  );

  localparam int Latency = Pipelined ? 3 : 1;

  delay #(
      .Cycles(Latency)
  ) u_summing (
      .clk_i,
      .rst_i,
      .data_i(turning),
      .data_o(activity_o)
  );

  delay #(
      .Cycles(Latency + 2)  // then the sum, and its comparison
  ) u_done (
      .clk_i,
      .rst_i,
      .data_i(last_step),
      .data_o(done)
  );

  assign activity_start_o = start;

endmodule
