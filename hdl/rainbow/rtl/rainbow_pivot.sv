// Chooses the pivot rows of one linear system, a column at a time, and remembers them.
// Rows are swapped by name, not moved: pivot k is the lowest row that is nonzero in column k and has not
// been a pivot yet, and unknown k ends up in that row.
//
// Latency: 2 cycles from `choose_i` to `row_o`, and 1 from `recall_i` to `recalled_row_o`.
// Back-pressure: none. Choices must be at least 3 cycles apart, so that each knows the row of the one before.
module rainbow_pivot #(
    parameter  int Rows     = 12,
    localparam int StepBits = math_pkg::index_bits(Rows)
) (
    input  logic                           clk_i,
    input  logic                           new_system_i,   // forgets the pivots so far
    input  logic                           choose_i,       // a pulse: find the pivot of `column_i`
    input  gf256_pkg::element_t [Rows-1:0] column_i,
    output logic [Rows-1:0]                row_o,          // one-hot; held until the next choice
    output logic                           singular_o,     // a pulse with `row_o`: there is no such row
    input  logic [StepBits-1:0]            recall_i,       // a pivot's number, from 0
    output logic [Rows-1:0]                recalled_row_o  // pivot `recall_i`, one cycle later
);

  logic [Rows-1:0] used_q, candidates_q, lowest;
  logic [StepBits-1:0] step_q;
  logic choosing_q, chosen_q;

  lowest_one #(
      .Width(Rows)
  ) u_lowest (
      .bits_i   (candidates_q),
      .one_hot_o(lowest)
  );

  assign singular_o = chosen_q && row_o == '0;

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Rows; i++) candidates_q[i] <= column_i[i] != '0 && !used_q[i];
    choosing_q <= choose_i;
    chosen_q   <= choosing_q;
    if (choosing_q) row_o <= lowest;
    if (new_system_i) begin
      used_q <= '0;
      step_q <= '0;
    end else if (chosen_q) begin
      used_q <= used_q | row_o;
      step_q <= step_q + 1'b1;
    end
  end

  ram #(
      .Width(Rows),
      .Depth(Rows)
  ) u_history (
      .clk_i,
      .write_i     (chosen_q),
      .write_addr_i(step_q),
      .write_data_i(row_o),
      .read_addr_i (recall_i),
      .read_data_o (recalled_row_o)
  );

endmodule
