// What encryption needs of the curve y^2 = x^3 - x + 1. cpu/ computes it in C; layers/engine.c asks the engine.
#pragma once

#include "program.h"
#include "system.h"

enum { ELEMENT_WORDS = 7, SCALAR_DIGITS = 98, DIGIT_WORDS = (SCALAR_DIGITS + 7) / 8 };

// As on the streams: two bits a trit.
typedef struct {
  uint32_t words[ELEMENT_WORDS];
} packed_t;

typedef struct {
  packed_t x, y;
} point_t;

// Digit i is in bits 4 i and up; see scalar.h.
typedef struct {
  uint32_t words[DIGIT_WORDS];
} digits_t;

static inline uint32_t negate_word(uint32_t trits) { return (trits & 0x55555555) << 1 | (trits >> 1 & 0x55555555); }

// Sets y to one of the two that fit x. Returns false if none does.
bool lift(point_t *point);

// Returns false if the product is infinity, or if a sum on the way met equal or opposite points.
bool multiply_point(point_t *product, const point_t *point, const digits_t *digits);

void pair(packed_t value[6], const point_t *p, const point_t *q);
