// The key of a quadratic map over GF(2). Given a step and its monomials, it returns terms whose sum is
// that of the step's columns whose monomial is 1. Latency: 1.
//
// With `Group` = 1 it reads the columns and masks them. With more, each group of columns is a table of
// all its sums, and the monomials are address bits: one read and no AND gate for the whole group. A wide
// evaluator needs many block RAMs for their ports and leaves most of their depth empty; tables use it.
module gf2_column_store #(
    parameter  int Outputs  = 8,
    parameter  int Columns  = 4,
    parameter  int Steps    = 16,
    parameter  int Group    = 1,
    localparam int Terms    = math_pkg::ceil_div(Columns, Group),
    localparam int StepBits = math_pkg::index_bits(Steps)
) (
    input  logic                          clk_i,
    input  logic                          key_start_i,
    input  logic                          key_valid_i,
    input  logic [        31:0]           key_word_i,
    input  logic [StepBits-1:0]           step_i,
    input  logic [ Columns-1:0]           monomials_i,
    output logic [Terms-1:0][Outputs-1:0] terms_o
);

  localparam int Banks = Group == 1 ? 1 : Terms;
  localparam int Width = Group == 1 ? Columns * Outputs : Outputs;
  localparam int Depth = Group == 1 ? Steps : Steps << Group;
  localparam int AddrBits = math_pkg::index_bits(Depth);

  logic [Banks-1:0] write;
  logic [AddrBits-1:0] write_addr;
  logic [Width-1:0] write_row;
  logic [Banks-1:0][AddrBits-1:0] read_addr;
  logic [Terms-1:0][Outputs-1:0] rows;

  key_loader #(
      .Width(Width),
      .Depth(Depth),
      .Banks(Banks)
  ) u_loader (
      .clk_i,
      .start_i(key_start_i),
      .valid_i(key_valid_i),
      .word_i (key_word_i),
      .write_o(write),
      .addr_o (write_addr),
      .row_o  (write_row)
  );

  for (genvar bank = 0; bank < Banks; bank++) begin : gen_banks
    ram #(
        .Width(Width),
        .Depth(Depth)
    ) u_ram (
        .clk_i,
        .write_i     (write[bank]),
        .write_addr_i(write_addr),
        .write_data_i(write_row),
        .read_addr_i (read_addr[bank]),
        .read_data_o (rows[bank+:Width/Outputs])
    );
  end

  if (Group == 1) begin : gen_masks
    logic [Columns-1:0] monomials_q;
    always_ff @(posedge clk_i) monomials_q <= monomials_i;
    assign read_addr = step_i;
    always_comb for (int i = 0; i < Columns; i++) terms_o[i] = rows[i] & {Outputs{monomials_q[i]}};
  end else begin : gen_tables
    logic [Terms-1:0][Group-1:0] groups;
    assign groups  = (Terms * Group)'(monomials_i);
    assign terms_o = rows;
    always_comb for (int i = 0; i < Terms; i++) read_addr[i] = AddrBits'({step_i, groups[i]});
  end

endmodule
