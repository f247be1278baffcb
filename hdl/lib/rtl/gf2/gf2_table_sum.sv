// As gf2_column_sum for one block, but each `Group` columns are stored as a table of all their sums, and
// the monomials are address bits: one read and no AND gate for the whole group. A wide evaluator needs many
// block RAMs for their ports and leaves most of their depth empty; the tables use it.
//
// Latency: 1 cycle from `monomials_i`, or 3 if `Pipelined`.
// Back-pressure: none; it takes a step in every cycle.
module gf2_table_sum #(
    parameter  int Outputs   = 8,
    parameter  int Columns   = 4,                           // monomials summed in a step
    parameter  int Steps     = 16,                          // in a whole evaluation
    parameter  int Group     = 2,                           // columns that share a table
    parameter  bit Pipelined = 1'b0,                        // registers behind the memories and inside the sum
    localparam int StepBits  = math_pkg::index_bits(Steps)
) (
    input  logic                clk_i,
    input  logic                key_start_i,  // comes before a key's first word; see key_loader
    input  logic                key_valid_i,  // a key word is on `key_word_i`; it cannot be stalled
    input  logic [        31:0] key_word_i,
    input  logic [StepBits-1:0] step_i,       // which columns to read, from 0
    input  logic [ Columns-1:0] monomials_i,  // a cycle after their `step_i`
    output logic [ Outputs-1:0] sum_o         // this step's share of the outputs
);

  localparam int Tables = math_pkg::ceil_div(Columns, Group);
  localparam int Depth = Steps << Group;
  localparam int AddrBits = math_pkg::index_bits(Depth);

  logic unused_key_next;
  logic [StepBits-1:0] step_q;
  logic [Tables-1:0][Group-1:0] groups;
  logic [Tables-1:0][AddrBits-1:0] addrs;

  always_ff @(posedge clk_i) step_q <= step_i;
  assign groups = (Tables * Group)'(monomials_i);
  always_comb for (int i = 0; i < Tables; i++) addrs[i] = AddrBits'({step_q, groups[i]});

  `include "gf2_table_terms.svh"

`ifndef SYNTHESIS
  if (Outputs < 1 || Columns < 1 || Steps < 1 || Group < 1) begin : gen_bad_size
    $error("Outputs, Columns, Steps and Group must each be at least 1.");
  end
`endif

endmodule
