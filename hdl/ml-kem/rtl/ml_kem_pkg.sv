// ML-KEM's parameters (FIPS 203, table 2), and the kinds of its commands, which commands.py reads from here.
package ml_kem_pkg;

  localparam int Q = 3329;

  typedef logic [11:0] coefficient_t;

  function automatic int eta1(int k);
    return k == 2 ? 3 : 2;
  endfunction

  function automatic int du(int k);
    return k == 4 ? 11 : 10;
  endfunction

  function automatic int dv(int k);
    return k == 4 ? 5 : 4;
  endfunction

  typedef enum logic [2:0] {
    DecodePlain,      // 12 bits, which need not be below Q
    DecodeNoise,
    DecodeCompressed
  } decode_e;

  // With (a, b) a pair of the source, (x, y) one of the loaded polynomial, and w a constant. Products carry 2^-16.
  typedef enum logic [3:0] {
    PassButterfly,  // (a + b w, a - b w)
    PassScale,      // (x + a w, y + b w)
    PassDot         // K products of loaded transforms with those in the even slots, summed; plus w times the target
  } pass_e;

  typedef struct packed {
    pass_e form;
    logic  adds;  // if low, the first term above is left out, and a dot product's last
  } passing_t;

  // What the lanes do with one product.
  typedef struct packed {
    logic takes_b;     // in place of a
    logic by_x, by_y;  // or else by w
    logic adds_a, adds_x, adds_y;
    logic continues;   // the sum of the products before
    logic finishes;    // a result
    logic butterfly;   // or else the result before becomes the pair's second
  } beat_t;

endpackage
