// Evaluates `Outputs` quadratic polynomials over GF(2), taking `Columns` monomials a cycle.
// `y_valid_o` rises steps + 3 cycles after `x_i` is taken, or steps + 5 if `Pipelined`, whatever the data.
// It holds the result until that is taken, and then takes the next input.
module gf2_quadratic #(
    parameter int Variables = 8,
    parameter int Outputs   = 8,
    parameter int Columns   = 4,
    parameter int Group     = 1,    // columns that share a table; see gf2_column_store
    parameter bit Pipelined = 1'b0  // registers behind the memories and inside the sum
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    input  logic                 key_start_i,
    input  logic                 key_valid_i,
    input  logic [         31:0] key_word_i,
    input  logic                 x_valid_i,
    output logic                 x_ready_o,
    input  logic [Variables-1:0] x_i,
    output logic                 y_valid_o,
    input  logic                 y_ready_i,
    output logic [  Outputs-1:0] y_o,
    output logic                 summing_o     // high for each step that joins the sum
);

  localparam int Steps = gf2_quadratic_pkg::steps(Variables, Columns);
  localparam int StepBits = math_pkg::index_bits(Steps);
  localparam int Terms = math_pkg::ceil_div(Columns, Group);

  logic [StepBits-1:0] count_q, step_q;
  logic counting_q, last_count, last_sum;
  logic [Columns-1:0] monomials;
  logic [Terms-1:0][Outputs-1:0] terms_d, terms_q;
  logic [Outputs-1:0] step_sum;

  assign last_count = counting_q && count_q == StepBits'(Steps - 1);

  always_ff @(posedge clk_i) begin
    count_q <= counting_q && !last_count ? count_q + 1'b1 : '0;
    step_q  <= count_q;
    if (x_valid_i && x_ready_o) begin
      x_ready_o  <= 1'b0;
      counting_q <= 1'b1;
    end
    if (last_count) counting_q <= 1'b0;
    if (last_sum) y_valid_o <= 1'b1;
    if (rst_i || y_valid_o && y_ready_i) begin
      x_ready_o  <= 1'b1;
      counting_q <= 1'b0;
      y_valid_o  <= 1'b0;
    end

    if (x_ready_o) y_o <= '0;
    else if (summing_o) y_o <= y_o ^ step_sum;
  end

  gf2_monomials #(
      .Variables(Variables),
      .Columns  (Columns)
  ) u_monomials (
      .clk_i,
      .load_i     (x_ready_o),
      .x_i,
      .monomials_o(monomials)
  );

  gf2_column_store #(
      .Outputs(Outputs),
      .Columns(Columns),
      .Steps  (Steps),
      .Group  (Group)
  ) u_store (
      .clk_i,
      .key_start_i,
      .key_valid_i,
      .key_word_i,
      .step_i     (step_q),
      .monomials_i(monomials),
      .terms_o    (terms_d)
  );

  delay #(
      .Width (Terms * Outputs),
      .Cycles(int'(Pipelined))
  ) u_terms (
      .clk_i,
      .rst_i (1'b0),
      .data_i(terms_d),
      .data_o(terms_q)
  );

  xor_tree #(
      .Count     (Terms),
      .Width     (Outputs),
      .Registered(Pipelined)
  ) u_sum (
      .clk_i,
      .terms_i(terms_q),
      .sum_o  (step_sum)
  );

  delay #(
      .Width (2),
      .Cycles(Pipelined ? 4 : 2)
  ) u_flags (
      .clk_i,
      .rst_i,
      .data_i({counting_q, last_count}),
      .data_o({summing_o, last_sum})
  );

endmodule
