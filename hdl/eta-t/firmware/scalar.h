// Scalars, and the form in which a point is multiplied by one.
#pragma once

#include "group.h"

enum { SCALAR_WORDS = 5 };

typedef struct {
  uint32_t words[SCALAR_WORDS];
} scalar_t;

// 1 + (the bytes, read big-endian, modulo the subgroup's order less 1).
void scalar_from_bytes(scalar_t *scalar, const uint8_t *bytes, size_t size);

// The digits of factor x scalar, which is below the number of points. Start from 3 P, and for each digit t from
// the top, triple and add (2 t - 1) P. No digit adds nothing, so every scalar takes the same steps.
void recode(digits_t *digits, const scalar_t *scalar, uint32_t factor);
