// The arithmetic of the compact signer: sum = base + (lhs x rhs) x vector, `Lanes` bytes wide.
// A name's digit is the cycles since its command.
//
// A term scales a column of the key by two variables. An elimination is the same step: with pivot column
// C and pivot row p, a later column X becomes X + (X[p] / C[p]) x C', where C' is C with 1 added in row p.
// That clears C from the other rows and divides row p by the pivot at once.
//
// Latency: 5 cycles from a command to its `sum_o`. rainbow_compact_pkg has the distances that commands must keep.
// Back-pressure: none; it takes a command in every cycle.
module rainbow_compact_datapath
  import gf256_pkg::*;
  import rainbow_compact_pkg::*;
#(
    parameter  int Polynomial = 'h14d,                            // the field's; bit i is the coefficient of x^i
    parameter  int Lanes      = 12,                               // multipliers, and rows of the largest system
    parameter  int Variables  = 67,                               // bytes of the variables' memory
    localparam int IndexBits  = math_pkg::index_bits(Variables),
    localparam int ColumnBits = math_pkg::index_bits(Lanes + 1)
) (
    input  logic                     clk_i,
    input  logic                     rst_i,
    input  control_t                 control_i,
    input  logic [ IndexBits-1:0]    a_i,           // with the command: the number of variable a
    input  logic [ IndexBits-1:0]    b_i,           // that of variable b; for OpExtract, of a pivot
    input  logic [ColumnBits-1:0]    column_i,      // with the command: a column of the system
    input  element_t                 load_i,        // with OpLoad
    output logic                     key_next_o,    // the key's present column is wanted in the next cycle
    input  element_t [Lanes-1:0]     key_i,         // read a cycle after `key_next_o`
    output element_t [Lanes-1:0]     sum_o,
    output logic                     part_valid_o,  // `sum_o` is the next part of the signature
    output logic                     singular_o     // a pulse: a column had no pivot
);

  localparam element_t Modulus = 8'(Polynomial);
  localparam int StepBits = math_pkg::index_bits(Lanes);

  control_t [5:1] control_q;
  logic [5:1][ColumnBits-1:0] column_q;
  logic [2:1][IndexBits-1:0] a_q;

  element_t load_1, a_1, b_1, picked_1, lhs_2, rhs_2, inverse, inverse_q, scalar_3;
  element_t [Lanes-1:0] column_1, column_3, base_4, vector_4;
  multiples_t scalar_4;
  logic [Lanes-1:0] pivot_row, recalled_row, row_1;

  assign key_next_o = control_q[2].op == OpTerm;
  assign part_valid_o = control_q[5].to_signature;

  always_ff @(posedge clk_i) begin
    control_q <= rst_i ? '0 : {control_q[4:1], control_i};
    column_q <= {column_q[4:1], column_i};
    a_q <= {a_q[1], a_i};
    load_1 <= load_i;
  end

  // Cycle 1: read two variables, from two copies of them, and a column of the system.
  for (genvar port = 0; port < 2; port++) begin : gen_variables
    element_t value;
    ram #(
        .Width(8),
        .Depth(Variables)
    ) u_ram (
        .clk_i,
        .write_i     (control_q[2].op inside {OpLoad, OpExtract}),
        .write_addr_i(a_q[2]),
        .write_data_i(rhs_2),
        .read_addr_i (port == 0 ? a_i : b_i),
        .read_data_o (value)
    );
  end
  assign a_1 = gen_variables[0].value;
  assign b_1 = gen_variables[1].value;

  ram #(
      .Width(8 * Lanes),
      .Depth(Lanes + 1)
  ) u_system (
      .clk_i,
      .write_i     (control_q[5].to_matrix),
      .write_addr_i(column_q[5]),
      .write_data_i(sum_o),
      .read_addr_i (column_i),
      .read_data_o (column_1)
  );

  rainbow_pivot #(
      .Rows(Lanes)
  ) u_pivot (
      .clk_i,
      .new_system_i  (control_q[1].op == OpTerm),
      .choose_i      (control_q[1].op == OpPivot),
      .column_i      (column_1),
      .row_o         (pivot_row),
      .singular_o,
      .recall_i      (StepBits'(b_i)),
      .recalled_row_o(recalled_row)
  );

  // Cycle 2: choose the scalar's factors. Between commands `rhs_2` follows the pivot row.
  always_comb begin
    row_1 = control_q[1].op == OpExtract ? recalled_row : pivot_row;
    picked_1 = '0;
    for (int i = 0; i < Lanes; i++) picked_1 |= column_1[i] & {8{row_1[i]}};
  end

  gf256_inverter #(
      .Polynomial(Polynomial)
  ) u_inverter (
      .a_i      (rhs_2),
      .inverse_o(inverse)
  );

  always_ff @(posedge clk_i) begin
    lhs_2 <= control_q[1].op == OpTerm ? a_1 : inverse_q;
    rhs_2 <= control_q[1].op == OpTerm ? b_1 : control_q[1].op == OpLoad ? load_1 : picked_1;
    if (control_q[4].op == OpPivot) inverse_q <= inverse;
  end

  // Cycles 3 and 4: the scalar, then its matrix, which all lanes share.
  delay #(
      .Width (8 * Lanes),
      .Cycles(2)
  ) u_column (
      .clk_i,
      .rst_i (1'b0),
      .data_i(column_1),
      .data_o(column_3)
  );

  always_ff @(posedge clk_i) begin
    scalar_3 <= multiply(lhs_2, rhs_2, Modulus);
    scalar_4 <= multiples(scalar_3, Modulus);
    base_4 <= control_q[3].op == OpEliminate ? column_3 : '0;
    if (control_q[3].op == OpTerm) vector_4 <= key_i;
    else if (control_q[3].op == OpPivot) begin
      for (int i = 0; i < Lanes; i++) vector_4[i] <= column_3[i] ^ 8'(pivot_row[i]);
    end
  end

  // Cycle 5: the sum.
  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Lanes; i++) begin
      sum_o[i] <= (control_q[4].first ? base_4[i] : sum_o[i]) ^ apply(scalar_4, vector_4[i]);
    end
  end

endmodule
