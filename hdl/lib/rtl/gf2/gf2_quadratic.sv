// Evaluates `Outputs` quadratic polynomials over GF(2), taking `Columns` monomials a cycle, in a time that does
// not depend on the data. It is the last part of a key. batch_control says when a batch starts.
//
// Latency: quadratic_pkg::steps + 2 cycles from the start of a batch to `y_valid_o`; 1 more if `Group` is above 2, 2
// more if it is 2, and another 2 if `Pipelined`.
// Back-pressure: `x_ready_o` is low while a batch is full or running. Each result waits for `y_ready_i`, and the
// next batch waits for them all.
module gf2_quadratic #(
    parameter int Variables = 8,
    parameter int Outputs   = 8,
    parameter int Columns   = 4,
    parameter int Group     = 1,    // columns that share a table; see gf2_table_sum
    parameter int Batch     = 1,    // blocks that share each read; only without tables
    parameter bit Pipelined = 1'b0  // registers behind the memories and inside the sum
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    input  logic                 key_start_i,  // comes before a key's first word; see key_loader
    input  logic                 key_valid_i,  // a key word is on `key_word_i`; it cannot be stalled
    input  logic [         31:0] key_word_i,
    input  logic                 x_valid_i,
    output logic                 x_ready_o,
    input  logic [Variables-1:0] x_i,          // copied when valid meets ready
    output logic                 y_valid_o,
    input  logic                 y_ready_i,
    output logic [  Outputs-1:0] y_o,          // in the order of the inputs; a lone result holds until the next start
    output logic                 summing_o     // high for each step that joins the sum
);

  localparam int Steps = quadratic_pkg::steps(Variables, Columns);
  localparam int Latency = 1 + int'(Group > 1) + int'(Group == 2) + 2 * int'(Pipelined);

  logic start, first_q, turning, last_step, last_sum;
  logic [math_pkg::index_bits(Steps)-1:0] step;
  logic [math_pkg::index_bits(Batch)-1:0] y_index;
  logic [Batch-1:0] load;
  logic [Batch-1:0][Columns-1:0] monomials_q;
  logic [Batch-1:0][Outputs-1:0] step_sums, sums_q;

  assign y_o = sums_q[y_index];

  always_ff @(posedge clk_i) begin
    first_q <= start;
    if (first_q) sums_q <= '0;
    else if (summing_o) sums_q <= sums_q ^ step_sums;
  end

  batch_control #(
      .Batch   (Batch),
      .Patience(stream_pkg::words(Variables) + 1)  // the gap between requests that come at full rate
  ) u_batch (
      .*,
      .load_o   (load),
      .start_o  (start),
      .finish_i (last_sum),
      .y_index_o(y_index)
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

  delay #(
      .Width (2),
      .Cycles(Latency)
  ) u_flags (
      .clk_i,
      .rst_i,
      .data_i({turning, last_step}),
      .data_o({summing_o, last_sum})
  );

  for (genvar block = 0; block < Batch; block++) begin : gen_blocks
    logic [Columns-1:0] left, right;

    monomial_rings #(
        .Variables(Variables),
        .Columns  (Columns)
    ) u_rings (
        .clk_i,
        .load_i (load[block]),
        .turn_i (turning),
        .x_i,
        .left_o (left),
        .right_o(right)
    );

    // The first slot would show x0, which comes again later, so it carries the constant term.
    always_ff @(posedge clk_i) monomials_q[block] <= left & right | Columns'(first_q);
  end

  if (Group == 1) begin : gen_columns
    gf2_column_sum #(
        .Outputs  (Outputs),
        .Columns  (Columns),
        .Steps    (Steps),
        .Batch    (Batch),
        .Pipelined(Pipelined)
    ) u_sum (
        .*,
        .step_i     (step),
        .monomials_i(monomials_q),
        .sums_o     (step_sums)
    );
  end else if (Batch > 1) begin : gen_misuse
    $error("A table serves one block at a time.");

  end else if (Group > 2) begin : gen_tables
    gf2_table_sum #(
        .Outputs  (Outputs),
        .Columns  (Columns),
        .Steps    (Steps),
        .Group    (Group),
        .Pipelined(Pipelined)
    ) u_sum (
        .*,
        .step_i     (step),
        .monomials_i(monomials_q),
        .sum_o      (step_sums)
    );

  end else begin : gen_pairs
    gf2_pair_sum #(
        .Outputs  (Outputs),
        .Columns  (Columns),
        .Steps    (Steps),
        .Pipelined(Pipelined)
    ) u_sum (
        .*,
        .step_i     (step),
        .monomials_i(monomials_q),
        .sum_o      (step_sums)
    );
  end

`ifndef SYNTHESIS
  if (Variables < 1 || Outputs < 1 || Columns < 1 || Group < 1 || Batch < 1) begin : gen_bad_size
    $error("Variables, Outputs, Columns, Group and Batch must each be at least 1.");
  end
`endif

endmodule
