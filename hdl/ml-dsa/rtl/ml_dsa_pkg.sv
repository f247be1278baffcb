// ML-DSA's parameters (FIPS 204, table 1), and the kinds of its commands, which commands.py reads from here.
package ml_dsa_pkg;

  localparam int Q = 8380417;
  localparam int Dropped = 13;  // the bits of t that the public key leaves out
  localparam int MaxMessageBytes = 16384;

  typedef logic [22:0] coefficient_t;

  function automatic int eta(int k);
    return k == 6 ? 4 : 2;
  endfunction

  function automatic int tau(int k);
    return k == 4 ? 39 : k == 6 ? 49 : 60;
  endfunction

  function automatic int beta(int k);
    return tau(k) * eta(k);
  endfunction

  // Of a coefficient of y or z, in the signature's encoding: gamma1 is half their range.
  function automatic int mask_bits(int k);
    return k == 4 ? 18 : 20;
  endfunction

  // The values that HighBits has.
  function automatic int highs(int k);
    return k == 4 ? 44 : 16;
  endfunction

  function automatic int gamma2(int k);
    return (Q - 1) / (2 * highs(k));
  endfunction

  function automatic int omega(int k);
    return k == 4 ? 80 : k == 6 ? 55 : 75;
  endfunction

  typedef enum logic [2:0] {
    DecodeUniform,    // three bytes, without their top bit; in range below Q
    DecodeNibble,     // CoeffFromHalfByte
    DecodeSecret,     // s1 or s2
    DecodeLow,        // t0
    DecodeHigh,       // t1, times 2^13
    DecodeMask,       // y or z; in range if a signature may hold it
    DecodeChallenge   // 1 - c, in 2 bits. A digest of this kind is c in that form
  } decode_e;

  typedef enum logic [1:0] {
    TermPlain,   // as the factor, the constants; as the addend, zero
    TermLoaded,
    TermOther
  } term_e;

  // A pass gives source times factor plus addend, a coefficient of each pair in a beat. Products carry 2^-26.
  typedef struct packed {
    logic  butterfly;  // or else (a + b w, a - b w) of the pair (a, b), in one beat; the addend must be `TermOther`
    term_e factor;
    term_e addend;
  } passing_t;

  // What the lanes do with one beat.
  typedef struct packed {
    logic     takes_a;  // in place of b
    logic     other_b;  // the next read is of the other polynomial, whose b goes with this one
    passing_t kind;
  } beat_t;

  // A check that fails ends the attempt.
  typedef enum logic [3:0] {
    PackSecret,
    PackHigh,       // t1
    PackLow,        // t0
    PackResponse,   // z, whose norm is checked
    PackHighBits,
    PackUseHint,
    PackLowCheck,   // checks the norm of LowBits, and keeps HighBits as those of the polynomial numbered `address`
    PackNormCheck,  // below gamma2
    PackMakeHint,   // where HighBits differ from those kept; the hints' number is checked
    PackHints,      // their bytes, and then zeros. It reads no polynomial
    PackRestart     // begins the first attempt
  } pack_e;

endpackage
