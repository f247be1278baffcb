// Arithmetic in GF(2^n) = GF(2)[x] / modulus, for computing matrices and tables at elaboration.
package gf2n_pkg;

  localparam int MaxDegree = 160;
  typedef logic [MaxDegree:0] poly_t;

  function automatic poly_t times_x(poly_t a, poly_t modulus, int n);
    return a[n-1] ? (a << 1) ^ modulus : a << 1;
  endfunction

  function automatic poly_t multiply(poly_t a, poly_t b, poly_t modulus, int n);
    poly_t product = '0;
    for (int i = n - 1; i >= 0; i--) product = times_x(product, modulus, n) ^ (b[i] ? a : '0);
    return product;
  endfunction

endpackage
