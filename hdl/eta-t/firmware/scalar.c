#include "scalar.h"

// sum += factor x term
static void accumulate(scalar_t *sum, const scalar_t *term, uint32_t factor) {
  uint64_t carry = 0;
  for (int i = 0; i < SCALAR_WORDS; i++) {
    carry += (uint64_t)term->words[i] * factor + sum->words[i];
    sum->words[i] = carry;
    carry >>= 32;
  }
}

void scalar_from_bytes(scalar_t *scalar, const uint8_t *bytes, size_t size) {
  static const scalar_t negated = {MINUS_ORDER_LESS_1}, one = {{1}};
  enum { TOP = SCALAR_WORDS - 1, TOP_OF_ORDER = TOP_WORD_OF_ORDER };
  *scalar = (scalar_t){0};
  for (size_t i = 0; i < size; i++) {
    scalar_t shifted = {{bytes[i]}};
    accumulate(&shifted, scalar, 256);
    // The quotient of the top words is right, or one too small.
    accumulate(&shifted, &negated, shifted.words[TOP] / (TOP_OF_ORDER + 1u));
    scalar_t less = shifted;
    accumulate(&less, &negated, 1);
    uint32_t keep = (int32_t)less.words[TOP] >> 31;
    for (int j = 0; j < SCALAR_WORDS; j++) scalar->words[j] = (shifted.words[j] & keep) | (less.words[j] & ~keep);
  }
  accumulate(scalar, &one, 1);
}

// Divides in place by 3^10, which fits in half a word, and returns the remainder.
static uint32_t take_ten_digits(scalar_t *number) {
  enum { DIVISOR = 59049 };
  uint32_t rest = 0;
  for (int i = SCALAR_WORDS; i--;) {
    uint32_t high = rest << 16 | number->words[i] >> 16;
    uint32_t low = high % DIVISOR << 16 | (number->words[i] & 0xffff);
    number->words[i] = high / DIVISOR << 16 | low / DIVISOR;
    rest = low % DIVISOR;
  }
  return rest;
}

// Digits that spell T in base 3 give 3^99 + 2 T - (3^98 - 1) / 2. RECODING_OFFSET undoes all of that but 2 T.
void recode(digits_t *digits, const scalar_t *scalar, uint32_t factor) {
  static const scalar_t points = {POINTS};
  scalar_t number = {RECODING_OFFSET};
  accumulate(&number, scalar, factor);
  accumulate(&number, &points, number.words[0] & 1);
  for (int i = 0; i < SCALAR_WORDS; i++) {
    number.words[i] = number.words[i] >> 1 | (i + 1 < SCALAR_WORDS ? number.words[i + 1] << 31 : 0);
  }
  *digits = (digits_t){0};
  for (uint32_t i = 0, ten = 0; i < SCALAR_DIGITS; i++, ten /= 3) {
    if (i % 10 == 0) ten = take_ten_digits(&number);
    digits->words[i / 8] |= ten % 3 << 4 * (i % 8);
  }
}
