// The fast decryptor's addition chain for X^(2 t): 7 products at the paper's set, against the paper's 13.
//
// Each pass is Y = Y^(2^squarings) x factor. Two runs of passes each raise a base to 1 + q + ... + q^(count-1),
// by doubling the number of terms or adding one (Itoh and Tsujii): first with q = 2 and theta terms, then
// with q = 2^(2 theta) and k terms. A last pass shifts by theta and multiplies by X.
package pmi_plus_chain_pkg;

  typedef enum logic [1:0] {
    ByY,
    ByX,
    ByBase  // the result of the first run
  } factor_e;

  typedef struct packed {
    logic [7:0] squarings;
    factor_e factor;
    logic is_base;
  } pass_t;

  localparam int MaxPasses = 32;

  typedef struct packed {
    int count;
    pass_t [MaxPasses-1:0] passes;
  } chain_t;

  function automatic chain_t append(chain_t chain, logic [7:0] squarings, factor_e factor);
    chain_t longer = chain;
    longer.passes[chain.count] = {squarings, factor, 1'b0};
    longer.count = chain.count + 1;
    return longer;
  endfunction

  function automatic chain_t append_run(chain_t chain, int terms, int unit, int n, factor_e base);
    chain_t longer = chain;
    for (int i = $clog2(terms + 1) - 2; i >= 0; i--) begin
      longer = append(longer, 8'((terms >> (i + 1)) * unit % n), ByY);
      if (terms[i]) longer = append(longer, 8'(unit % n), base);
    end
    return longer;
  endfunction

  function automatic chain_t addition_chain(int n, int theta);
    chain_t chain = append_run('0, theta, 1, n, ByX);
    if (theta > 1) chain.passes[chain.count-1].is_base = 1'b1;
    chain = append_run(chain, pmi_plus_pkg::half_turns(n, theta), 2 * theta, n, theta > 1 ? ByBase : ByX);
    return append(chain, 8'(theta), ByX);
  endfunction

endpackage
