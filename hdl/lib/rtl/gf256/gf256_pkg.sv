// Arithmetic in GF(256) = GF(2)[x] / modulus. With a constant modulus each function is plain logic.
package gf256_pkg;

  typedef logic [7:0] element_t;
  typedef element_t [7:0] multiples_t;  // a, a x, ..., a x^7: the matrix of "times a"

  // `modulus` is the field polynomial less its leading x^8.
  function automatic multiples_t multiples(element_t a, element_t modulus);
    multiples_t result;
    result[0] = a;
    for (int i = 1; i < 8; i++) result[i] = (result[i-1] << 1) ^ (modulus & {8{result[i-1][7]}});
    return result;
  endfunction

  // The product of b and the element whose multiples are given. Many products can share one matrix.
  function automatic element_t apply(multiples_t matrix, element_t b);
    multiples_t t;
    for (int i = 0; i < 8; i++) t[i] = matrix[i] & {8{b[i]}};
    return ((t[0] ^ t[1]) ^ (t[2] ^ t[3])) ^ ((t[4] ^ t[5]) ^ (t[6] ^ t[7]));
  endfunction

  function automatic element_t multiply(element_t a, element_t b, element_t modulus);
    return apply(multiples(a, modulus), b);
  endfunction

  // The polynomial product, wide enough for three factors.
  function automatic logic [21:0] unreduced(logic [21:0] a, element_t b);
    logic [7:0][21:0] t;
    for (int i = 0; i < 8; i++) t[i] = (a << i) & {22{b[i]}};
    return ((t[0] ^ t[1]) ^ (t[2] ^ t[3])) ^ ((t[4] ^ t[5]) ^ (t[6] ^ t[7]));
  endfunction

  // The matrix that reduces such a product: row i has bit k set if x^k, reduced, has bit i.
  function automatic logic [7:0][21:0] reduction(element_t modulus);
    logic [7:0][21:0] rows;
    element_t power = 8'd1;
    for (int k = 0; k < 22; k++) begin
      for (int i = 0; i < 8; i++) rows[i][k] = power[i];
      power = multiply(power, 8'd2, modulus);
    end
    return rows;
  endfunction

  // a^254: the inverse of a, and zero for zero. Meant for tables computed at elaboration.
  function automatic element_t invert(element_t a, element_t modulus);
    element_t square = a;
    element_t result = 8'd1;
    for (int i = 1; i < 8; i++) begin
      square = multiply(square, square, modulus);
      result = multiply(result, square, modulus);
    end
    return result;
  endfunction

endpackage
