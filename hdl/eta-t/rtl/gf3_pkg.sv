// Polynomials over GF(3), and the field modulo x^97 + x^12 + 2. A trit is a bit in each of two planes, which
// say that it is 1 or 2. On the streams the planes are interleaved: trit i is bits 2 i + 1 and 2 i.
package gf3_pkg;

  localparam int Degree = 97;
  localparam int Wide = Degree + 31;  // an element times a digit of up to 31 trits

  typedef struct packed {
    logic [Degree-1:0] twos;
    logic [Degree-1:0] ones;
  } element_t;

  typedef struct packed {
    logic [Wide-1:0] twos;
    logic [Wide-1:0] ones;
  } wide_t;

  typedef logic [Degree-1:0][1:0] trits_t;

  function automatic wide_t widen(element_t a);
    return {Wide'(a.twos), Wide'(a.ones)};
  endfunction

  function automatic element_t truncate(wide_t a);
    logic unused_top = ^a;
    return {a.twos[Degree-1:0], a.ones[Degree-1:0]};
  endfunction

  function automatic wide_t add_wide(wide_t a, wide_t b);
    logic [Wide-1:0] differ = (a.ones | b.twos) ^ (a.twos | b.ones);
    return {differ ^ (a.ones | b.ones), differ ^ (a.twos | b.twos)};
  endfunction

  function automatic element_t add(element_t a, element_t b);
    return truncate(add_wide(widen(a), widen(b)));
  endfunction

  function automatic element_t negate(element_t a);
    return {a.ones, a.twos};
  endfunction

  // a x^places
  function automatic wide_t shift(element_t a, int places);
    return {Wide'(a.twos) << places, Wide'(a.ones) << places};
  endfunction

  // x^97 = 1 - x^12
  function automatic element_t reduce(wide_t a);
    element_t top = {Degree'(a.twos >> Degree), Degree'(a.ones >> Degree)};
    return add(truncate(a), add(top, truncate(shift(negate(top), 12))));
  endfunction

  function automatic element_t from_trits(trits_t trits);
    element_t a;
    for (int i = 0; i < Degree; i++) {a.twos[i], a.ones[i]} = trits[i];
    return a;
  endfunction

  function automatic trits_t to_trits(element_t a);
    trits_t trits;
    for (int i = 0; i < Degree; i++) trits[i] = {a.twos[i], a.ones[i]};
    return trits;
  endfunction

  // Between the CPU and its units an element is seven words: three of each plane, and then the top trit.
  function automatic element_t from_words(logic [2*Degree-1:0] words);
    return {words[193], words[191:96], words[192], words[95:0]};
  endfunction

  function automatic logic [31:0] word_of(element_t a, logic [2:0] index);
    logic [7:0][31:0] words = 256'({a.twos[96], a.ones[96], a.twos[95:0], a.ones[95:0]});
    return words[index];
  endfunction

endpackage
