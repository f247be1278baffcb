// For a program over a prime field. Include program.h first.
#pragma once

#include "coprocessor.h"

static void inverse_begin(void) { call(ROUTINE_ADD, SLOT_INVERSE, SLOT_DIVISOR, SLOT_ZERO); }
static void inverse_square(void) { call(ROUTINE_MULTIPLY, SLOT_INVERSE, SLOT_INVERSE, SLOT_INVERSE); }
static void inverse_multiply(void) { call(ROUTINE_MULTIPLY, SLOT_INVERSE, SLOT_INVERSE, SLOT_DIVISOR); }

// INVERSE = DIVISOR^(p - 2). Returns false if DIVISOR is zero.
static inline bool invert(void) {
  static const uint32_t exponent[] = P_MINUS_2;
  return !is_zero(SLOT_DIVISOR, 1) &&
         binary_method(exponent, operand_words, inverse_begin, inverse_square, inverse_multiply);
}
