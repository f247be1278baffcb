// The sizes of a quadratic evaluator's key. `pkbench_hdl.gf2_layout` lays a key out to match.
package quadratic_pkg;

  // The cycles in which `monomial_rings` shows every pair.
  function automatic int steps(int variables, int columns);
    return math_pkg::ceil_div(variables * ((variables + 1) / 2 + 1), columns);
  endfunction

  function automatic int gf2_key_words(int variables, int outputs, int columns, int group);
    if (group == 1) return steps(variables, columns) * stream_pkg::words(columns * outputs);
    if (group == 2) return (columns + 1) / 2 * (3 * steps(variables, columns) + 1) * stream_pkg::words(outputs);
    return math_pkg::ceil_div(columns, group) * (steps(variables, columns) << group) * stream_pkg::words(outputs);
  endfunction

endpackage
