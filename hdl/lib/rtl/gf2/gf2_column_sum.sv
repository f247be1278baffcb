// Reads one step's columns of a key and, for each of `Batch` blocks, sums those whose monomial is 1.
//
// A row holds output 0's coefficients, then output 1's, and so on. So each sum stays beside its block RAM,
// and only the monomials cross the chip, to a copy of their register for every few outputs.
//
// Latency: 0 cycles from `monomials_i`, or 2 if `Pipelined`.
// Back-pressure: none; it takes a step in every cycle.
module gf2_column_sum #(
    parameter  int Outputs   = 8,
    parameter  int Columns   = 4,                           // monomials summed in a step
    parameter  int Steps     = 16,                          // in a whole evaluation
    parameter  int Batch     = 1,                           // blocks that share each read
    parameter  bit Pipelined = 1'b0,                        // registers behind the memories and inside the sum
    localparam int StepBits  = math_pkg::index_bits(Steps)
) (
    input  logic                          clk_i,
    input  logic                          key_start_i,  // comes before a key's first word; see key_loader
    input  logic                          key_valid_i,  // a key word is on `key_word_i`; it cannot be stalled
    input  logic [31:0]                   key_word_i,
    input  logic [StepBits-1:0]           step_i,       // which columns to read, from 0
    input  logic [Batch-1:0][Columns-1:0] monomials_i,  // a cycle after their `step_i`
    output logic [Batch-1:0][Outputs-1:0] sums_o        // for each block, this step's share of its outputs
);

  // Two levels of LUT4 mask and sum eight terms.
  localparam int PartSize = Pipelined ? 8 : Columns;
  localparam int Parts = math_pkg::ceil_div(Columns, PartSize);

  localparam int OutputsPerCopy = 12;
  localparam int Copies = math_pkg::ceil_div(Outputs, OutputsPerCopy);

  logic unused_key_next;
  logic [Outputs-1:0][Columns-1:0] row_d, row_q;
  logic [Batch-1:0][Columns-1:0] monomials_q[Copies];

  key_ram #(
      .Width(Outputs * Columns),
      .Depth(Steps)
  ) u_key (
      .*,
      .key_next_o(unused_key_next),
      .addr_i    (step_i),
      .row_o     (row_d)
  );

  if (Pipelined) begin : gen_registers
    always_ff @(posedge clk_i) row_q <= row_d;
    for (genvar copy = 0; copy < Copies; copy++) begin : gen_copies
      logic [Batch-1:0][Columns-1:0] copy_q;
      (* keep *) always_ff @(posedge clk_i) copy_q <= monomials_i;
      assign monomials_q[copy] = copy_q;
    end
  end else begin : gen_wires
    assign row_q = row_d;
    assign monomials_q = '{default: monomials_i};
  end

  for (genvar block = 0; block < Batch; block++) begin : gen_blocks
    logic [Parts-1:0][Outputs-1:0] parts_d, parts_q;

    for (genvar part = 0; part < Parts; part++) begin : gen_parts
      localparam int First = part * PartSize;
      localparam int Size = math_pkg::min(PartSize, Columns - First);
      always_comb begin
        for (int i = 0; i < Outputs; i++) begin
          parts_d[part][i] = ^(row_q[i][First+:Size] & monomials_q[i/OutputsPerCopy][block][First+:Size]);
        end
      end
    end

    delay #(
        .Width (Parts * Outputs),
        .Cycles(int'(Pipelined))
    ) u_parts (
        .clk_i,
        .rst_i (1'b0),
        .data_i(parts_d),
        .data_o(parts_q)
    );

    xor_tree #(
        .Count(Parts),
        .Width(Outputs)
    ) u_sum (
        .clk_i,
        .terms_i(parts_q),
        .sum_o  (sums_o[block])
    );
  end

`ifndef SYNTHESIS
  if (Outputs < 1 || Columns < 1 || Steps < 1 || Batch < 1) begin : gen_bad_size
    $error("Outputs, Columns, Steps and Batch must each be at least 1.");
  end
`endif

endmodule
