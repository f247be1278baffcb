// As gf2_table_sum with groups of two, for a key that leaves no depth to spare: a pair of columns takes three
// entries, and all the steps share one entry of zeros. Entry s of step t is at (s - 1) x Steps + t.
//
// Latency: 2 cycles from `monomials_i`, or 4 if `Pipelined`.
// Back-pressure: none; it takes a step in every cycle.
module gf2_pair_sum #(
    parameter  int Outputs   = 8,
    parameter  int Columns   = 4,                           // monomials summed in a step
    parameter  int Steps     = 16,                          // in a whole evaluation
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

  localparam int Tables = math_pkg::ceil_div(Columns, 2);
  localparam int Depth = 3 * Steps + 1;
  localparam int AddrBits = math_pkg::index_bits(Depth);

  logic unused_key_next;
  logic [2:0][AddrBits-1:0] entries_q;
  logic [3:0][AddrBits-1:0] entries;
  logic [Tables-1:0][1:0] pairs;
  logic [Tables-1:0][AddrBits-1:0] addrs_q;

  assign pairs = (2 * Tables)'(monomials_i);
  assign entries = {entries_q, AddrBits'(3 * Steps)};

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 3; i++) entries_q[i] <= AddrBits'(step_i) + AddrBits'(i * Steps);
    for (int i = 0; i < Tables; i++) addrs_q[i] <= entries[pairs[i]];
  end

  let addrs = addrs_q;

  `include "gf2_table_terms.svh"

`ifndef SYNTHESIS
  if (Outputs < 1 || Columns < 1 || Steps < 1) begin : gen_bad_size
    $error("Outputs, Columns and Steps must each be at least 1.");
  end
`endif

endmodule
