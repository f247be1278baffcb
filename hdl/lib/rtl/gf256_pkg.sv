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
