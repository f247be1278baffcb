// The structure of the exponent t that inverts u^(2^theta + 1) in GF(2^n).
package pmi_plus_pkg;

  // k, where 2 k + 1 = n / gcd(n, theta). Then 2 t = 1 + 2^theta (2^theta - 1) (sum of 2^(2 theta j), j < k).
  function automatic int half_turns(int n, int theta);
    int turns = 1;
    while (turns * theta % n != 0) turns++;
    return turns / 2;
  endfunction

endpackage
