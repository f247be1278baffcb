// The sizes of the key of a `gf2_quadratic`. `pkbench_hdl.quadratic_layout` lays a key out to match.
package gf2_quadratic_pkg;

  // The cycles in which `gf2_monomials` shows every monomial.
  function automatic int steps(int variables, int columns);
    return math_pkg::ceil_div(variables * ((variables + 1) / 2 + 1), columns);
  endfunction

  function automatic int key_words(int variables, int outputs, int columns, int group);
    if (group == 1) return steps(variables, columns) * stream_pkg::words(columns * outputs);
    return math_pkg::ceil_div(columns, group) * (steps(variables, columns) << group) * stream_pkg::words(outputs);
  endfunction

endpackage
