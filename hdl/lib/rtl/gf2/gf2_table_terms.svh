// The body that gf2_table_sum and gf2_pair_sum share: it reads a term from each table of the key, and sums them.
// It is included, not instantiated, because a level of hierarchy renames cells, and a route depends on their names.
//
// Beside its ports and parameters, the including module declares:
//   Tables, Depth     how many tables there are, and the entries of each
//   addrs             an address for each table; `sum_o` follows it by 1 cycle, or 3 if `Pipelined`
//   unused_key_next   a bit that nothing reads: the tables are the last part of a key

logic [Tables-1:0][Outputs-1:0] terms_d, terms_q;

key_ram #(
    .Width(Outputs),
    .Depth(Depth),
    .Banks(Tables)
) u_key (
    .*,
    .key_next_o(unused_key_next),
    .addr_i    (addrs),
    .row_o     (terms_d)
);

delay #(
    .Width (Tables * Outputs),
    .Cycles(int'(Pipelined))
) u_terms (
    .clk_i,
    .rst_i (1'b0),
    .data_i(terms_d),
    .data_o(terms_q)
);

xor_tree #(
    .Count     (Tables),
    .Width     (Outputs),
    .Registered(Pipelined)
) u_sum (
    .clk_i,
    .terms_i(terms_q),
    .sum_o
);
