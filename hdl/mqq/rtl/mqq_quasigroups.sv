// The last part of a private key: the quasigroups' tables of left division, and which one each piece uses.
//
// Latency: 1 cycle from `division_i` to `quotient_o`.
// Back-pressure: none; it takes a division in every cycle.
module mqq_quasigroups #(
    parameter int Pieces = 9  // of 5 bits each
) (
    input  logic                   clk_i,
    input  logic                   key_start_i,  // comes before a key's first word; see key_loader
    input  logic                   key_valid_i,  // a key word is on `key_word_i`; it cannot be stalled
    input  logic [31:0]            key_word_i,
    output logic [Pieces-2:0][2:0] schedule_o,   // entry i is the table for piece i + 1; it holds until the next key
    input  logic [12:0]            division_i,   // from the top: the table (3 bits), the divisor (5), the dividend (5)
    output logic [4:0]             quotient_o
);

  logic key_for_tables, unused_key_next;

  key_register #(
      .Width($bits(schedule_o))
  ) u_schedule (
      .*,
      .key_next_o(key_for_tables),
      .value_o   (schedule_o)
  );

  key_ram #(
      .Width(5),
      .Depth(2 ** 13)
  ) u_tables (
      .*,
      .key_valid_i(key_for_tables),
      .key_next_o (unused_key_next),
      .addr_i     (division_i),
      .row_o      (quotient_o)
  );

endmodule
