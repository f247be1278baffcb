// The fast signer's one array: `Lanes` + 1 columns of `Lanes` multipliers, each column with one scalar. It
// sums terms, builds a system and solves it, all by the step  column = next column + scalar x vector.
//
// Every update moves the matrix's columns one place down, round a ring; the right-hand side stays. So the
// pivot column is always column 0, with no multiplexer. Rows are never moved: the pivots' rows are
// remembered, and the solution is sorted at the end. See rainbow_fast_pkg for the timing.
module rainbow_fast_array
  import gf256_pkg::*;
  import rainbow_fast_pkg::*;
#(
    parameter int Polynomial = 'h14d,
    parameter int Lanes      = 12
) (
    input  logic                          clk_i,
    input  command_t                      command_i,
    input  element_t [Lanes:0]            scalars_i,   // 2 cycles before their update
    input  element_t [Lanes:0][Lanes-1:0] vectors_i,   // 1 cycle before it; zero in a step that solves
    output element_t [Lanes-1:0]          total_o,     // zero unless `fold` came just before
    output element_t [Lanes-1:0]          solution_o,  // the last pivots' unknowns; the latest at the top
    output logic                          singular_o   // a pulse
);

  localparam element_t Modulus = 8'(Polynomial);

  typedef element_t [Lanes-1:0] column_t;

  function automatic int source(int column);
    return column == Lanes ? Lanes : (column + 1) % Lanes;
  endfunction

  function automatic element_t pick(column_t column, logic [Lanes-1:0] one_hot);
    element_t picked;
    for (int k = 0; k < 8; k++) begin
      logic [Lanes-1:0] bits;
      for (int i = 0; i < Lanes; i++) bits[i] = column[i][k];
      picked[k] = |(bits & one_hot);
    end
    return picked;
  endfunction

  column_t [Lanes:0] columns_q, vectors_q;
  column_t factors, total;
  element_t [Lanes:0] pivot_row_q, scalars_q;
  multiples_t [Lanes:0] matrices_q;
  multiples_t [Lanes-1:0] pivot_column_q;
  element_t inverse, inverse_q;
  logic [Lanes-1:0] candidates, lowest, row_q, used_q;
  logic [Lanes-1:0][Lanes-1:0] history_q;
  logic unused_command;

  assign unused_command = ^{command_i.keep2, command_i.keep1};

  // Choosing the pivot.
  always_comb for (int i = 0; i < Lanes; i++) candidates[i] = columns_q[0][i] != '0 && !used_q[i];

  lowest_one #(
      .Width(Lanes)
  ) u_lowest (
      .bits_i   (candidates),
      .one_hot_o(lowest)
  );

  assign singular_o = command_i.pivot && row_q == '0;

  always_ff @(posedge clk_i) begin
    if (command_i.choose) row_q <= lowest;
    if (command_i.pivot) history_q <= {row_q, history_q[Lanes-1:1]};
    if (command_i.fresh) used_q <= '0;
    else if (command_i.pivot) used_q <= used_q | row_q;
    for (int j = 0; j <= Lanes; j++) pivot_row_q[j] <= pick(columns_q[j], row_q);
  end

  // The vector of a step that solves: the pivot column, with 1 added at the pivot, over the pivot. Adding
  // a multiple of it clears the other rows and divides the pivot row at once.
  gf256_inverter #(
      .Polynomial(Polynomial)
  ) u_inverter (
      .a_i      (pivot_row_q[0]),
      .inverse_o(inverse)
  );

  always_ff @(posedge clk_i) begin
    inverse_q <= command_i.pivot ? inverse : '0;
    for (int i = 0; i < Lanes; i++) pivot_column_q[i] <= multiples(columns_q[0][i] ^ 8'(row_q[i]), Modulus);
  end

  always_comb for (int i = 0; i < Lanes; i++) factors[i] = apply(pivot_column_q[i], inverse_q);

  // The update.
  always_ff @(posedge clk_i) begin
    for (int j = 0; j <= Lanes; j++) begin
      scalars_q[j]  <= command_i.pivot ? pivot_row_q[source(j)] : scalars_i[j];
      matrices_q[j] <= multiples(scalars_q[j], Modulus);
      vectors_q[j]  <= vectors_i[j] ^ factors;
      for (int i = 0; i < Lanes; i++) begin
        if (command_i.update) begin
          columns_q[j][i] <= apply(matrices_q[j], vectors_q[j][i])
              ^ ((command_i.fresh ? '0 : columns_q[source(j)][i]) ^ (j == Lanes && !command_i.emit ? total_o[i] : '0));
        end
      end
    end
  end

  // Reading out.
  xor_tree #(
      .Count     (Lanes + 1),
      .Width     (8 * Lanes),
      .Registered(1'b1)
  ) u_total (
      .clk_i,
      .terms_i(columns_q),
      .sum_o  (total)
  );

  always_ff @(posedge clk_i) total_o <= command_i.fold ? total : '0;
  always_comb for (int k = 0; k < Lanes; k++) solution_o[k] = pick(columns_q[Lanes], history_q[k]);

endmodule
