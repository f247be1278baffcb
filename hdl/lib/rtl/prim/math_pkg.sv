// Integer helpers for sizing hardware at elaboration.
package math_pkg;

  function automatic int ceil_div(int a, int b);
    return (a + b - 1) / b;
  endfunction

  function automatic int max(int a, int b);
    return a > b ? a : b;
  endfunction

  function automatic int min(int a, int b);
    return a < b ? a : b;
  endfunction

  // The bits that hold 0 to count - 1; never less than one.
  function automatic int index_bits(int count);
    return max(1, $clog2(count));
  endfunction

endpackage
