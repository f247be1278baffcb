// The fast signer's one array: `Lanes` + 1 columns of `Lanes` multipliers, each column with one scalar. It
// sums terms, builds a system and solves it, all by the step  column = next column + scalar x vector.
//
// Every update moves the matrix's columns one place down, round a ring; the right-hand side stays. So the
// pivot column is always column 0, with no multiplexer. Rows are never moved: the pivots' rows are
// remembered, and the solution is sorted at the end. See rainbow_fast_pkg for the timing.
//
// Latency: an update is in the columns, and in `solution_o`, 1 cycle after its command. With `fold` 2 cycles after
// that command, it is in `total_o` after 3.
// Back-pressure: none; it takes a command in every cycle.
module rainbow_fast_array
  import gf256_pkg::*;
  import rainbow_fast_pkg::*;
#(
    parameter int Polynomial = 'h14d,  // the field's; bit i is the coefficient of x^i
    parameter int Lanes      = 12      // rows of the largest system
) (
    input  logic                          clk_i,
    input  command_t                      command_i,
    input  element_t                      common_i,    // a column's scalar is this times its own variable;
    input  element_t [Lanes:0]            own_i,       // both come 2 cycles before their update
    input  element_t [Lanes:0][Lanes-1:0] vectors_i,   // 1 cycle before it; zero in a step that solves
    output element_t [Lanes-1:0]          total_o,     // zero unless `fold` came just before
    output element_t [Lanes-1:0]          solution_o,  // the last pivots' unknowns; the latest at the top
    output logic                          singular_o   // a pulse, with `pivot`: the column had no pivot
);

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

  column_t [Lanes:0] columns_q;
  column_t pivot_column_q, total;
  element_t [Lanes:0] pivot_row_q;
  element_t inverse, common_q;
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

  // A step that solves adds multiples of the pivot column, with 1 added at the pivot. That clears the
  // column from the other rows and divides the pivot row at once.
  gf256_inverter #(
      .Polynomial(Polynomial)
  ) u_inverter (
      .a_i      (pivot_row_q[0]),
      .inverse_o(inverse)
  );

  always_ff @(posedge clk_i) begin
    common_q <= command_i.pivot ? inverse : common_i;
    for (int i = 0; i < Lanes; i++) pivot_column_q[i] <= command_i.pivot ? columns_q[0][i] ^ 8'(row_q[i]) : '0;
  end

  for (genvar j = 0; j <= Lanes; j++) begin : gen_columns
    element_t own_q, scalar_d, scalar_q;
    column_t vector_q, products, base;

    gf256_multiplier #(
        .Polynomial(Polynomial)
    ) u_scalar (
        .a_i      (common_q),
        .b_i      (own_q),
        .product_o(scalar_d)
    );

    for (genvar i = 0; i < Lanes; i++) begin : gen_lanes
      gf256_multiplier #(
          .Polynomial(Polynomial)
      ) u_product (
          .a_i      (vector_q[i]),
          .b_i      (scalar_q),
          .product_o(products[i])
      );
    end

    assign base = (command_i.fresh ? '0 : columns_q[source(j)]) ^ (j == Lanes && !command_i.emit ? total_o : '0);

    always_ff @(posedge clk_i) begin
      own_q <= command_i.pivot ? pivot_row_q[source(j)] : own_i[j];
      scalar_q <= scalar_d;
      vector_q <= vectors_i[j] ^ pivot_column_q;
      if (command_i.update) columns_q[j] <= base ^ products;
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
