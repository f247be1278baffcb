// The paper's Gauss-Jordan array: it chooses a pivot, normalises its row and eliminates its column, all in
// one cycle. The I cell is a partial inverter; N cells scale the pivot row; E cells update the others.
//
// The system moves through fixed cells. In each step the columns shift left, the top row takes the pivot
// row's place, and the rows shift up, with the pivot row entering at the bottom. So after `size` steps the
// solution stands in column 0 of the last `size` rows.
//
// Latency: 1 cycle for a load, an addition or a step.
// Back-pressure: none. It takes one of them a cycle: `load_i` overrides `add_i`, and that `step_i`.
module rainbow_gauss_jordan
  import gf256_pkg::*;
#(
    parameter int Polynomial = 'h14d,  // the field's; bit i is the coefficient of x^i
    parameter int Rows       = 12      // of the largest system
) (
    input  logic                        clk_i,
    input  logic                        load_i,      // the system becomes `addend_i`
    input  logic                        add_i,       // `addend_i` is added to the system
    input  logic                        step_i,      // eliminates one column
    input  logic [Rows-1:0]             rows_i,      // with `load_i`: a one for each of the top `size` rows
    input  element_t [Rows-1:0][Rows:0] addend_i,    // [A b], with b in column `size`
    output element_t [Rows-1:0]         solution_o,  // after `size` steps, the last `size` entries
    output logic                        singular_o   // from the step that finds it, until the next load
);

  typedef element_t [Rows:0] row_t;

  row_t [Rows-1:0] system_q, swapped, stepped;
  row_t pivot_row;
  element_t [2:0] factors;
  logic [Rows-1:0] free_rows_q, candidates, pivot;

  always_comb for (int i = 0; i < Rows; i++) candidates[i] = free_rows_q[i] && system_q[i][0] != '0;

  lowest_one #(
      .Width(Rows)
  ) u_pivot (
      .bits_i   (candidates),
      .one_hot_o(pivot)
  );

  always_comb begin
    pivot_row = '0;
    for (int i = 0; i < Rows; i++) begin
      pivot_row |= system_q[i] & {$bits(row_t) {pivot[i]}};
      swapped[i] = pivot[i] ? system_q[0] : system_q[i];
      solution_o[i] = system_q[i][0];
    end
  end

  rainbow_partial_inverter #(
      .Polynomial(Polynomial)
  ) u_i_cell (
      .b_i      (pivot_row[0]),
      .factors_o(factors)
  );

  for (genvar i = 0; i < Rows; i++) begin : gen_rows
    for (genvar j = 0; j < Rows; j++) begin : gen_cells
      element_t inner, scaled;

      gf256_multiplier3 #(
          .Polynomial(Polynomial)
      ) u_outer (
          .a_i      (factors[0]),
          .b_i      (factors[1]),
          .c_i      (inner),
          .product_o(scaled)
      );

      if (i == Rows - 1) begin : gen_n_cell
        assign inner = multiply(factors[2], pivot_row[j+1], 8'(Polynomial));
        assign stepped[i][j] = scaled;
      end else begin : gen_e_cell
        gf256_multiplier3 #(
            .Polynomial(Polynomial)
        ) u_inner (
            .a_i      (factors[2]),
            .b_i      (pivot_row[j+1]),
            .c_i      (swapped[i+1][0]),
            .product_o(inner)
        );
        assign stepped[i][j] = swapped[i+1][j+1] ^ scaled;
      end
    end
    assign stepped[i][Rows] = '0;
  end

  logic unused_top_row;
  assign unused_top_row = ^swapped[0];

  always_ff @(posedge clk_i) begin
    if (load_i) begin
      system_q <= addend_i;
      free_rows_q <= rows_i;
      singular_o <= 1'b0;
    end else if (add_i) begin
      system_q <= system_q ^ addend_i;
    end else if (step_i) begin
      system_q <= stepped;
      free_rows_q <= free_rows_q >> 1;
      singular_o <= singular_o || candidates == '0;
    end
  end

endmodule
