// GF(3^97). The four designs differ only in the files of layers/ that give the product and the cube.
// A result may overwrite an operand.
#pragma once

#include "limb.h"

// The last limb has one trit.
enum { FULL_LIMBS = 96 / LIMB_TRITS, LIMBS = FULL_LIMBS + 1 };
enum { FLAG_PRODUCT = 1, FLAG_CUBING = 2 };

// An array, so that it is passed by reference.
typedef limb_t field_t[LIMBS];

extern const field_t zero, one;

void unpack(field_t d, const packed_t *a);
void pack(packed_t *d, const field_t a);
void copy(field_t d, const field_t a);
bool is_nothing(const field_t a);

void add(field_t d, const field_t a, const field_t b);
void sub(field_t d, const field_t a, const field_t b);
void mul(field_t d, const field_t a, const field_t b);
void cube(field_t d, const field_t a);

void cube_times(field_t d, const field_t a, int times);
void invert(field_t d, const field_t a);
void square_root(field_t d, const field_t a);  // if there is one

// Reduces a polynomial of `count` limbs, which it overwrites, by x^97 = 1 - x^12.
static inline __attribute__((always_inline)) void reduce(field_t d, limb_t *c, int count) {
#pragma unroll
  for (int i = count - 1; i > FULL_LIMBS; i--) {
    limb_t *at = &c[i - FULL_LIMBS], minus = limb_negate(c[i]);
    at[-1] = limb_add(at[-1], limb_up(c[i], LIMB_TRITS - 1));
    at[0] = limb_add(at[0], limb_add(limb_down(c[i], 1), limb_up(minus, 11)));
    at[1] = limb_add(at[1], limb_down(minus, LIMB_TRITS - 11));
  }
  limb_t top = limb_down(c[FULL_LIMBS], 1), minus = limb_negate(top);
  c[0] = limb_add(c[0], limb_add(top, limb_up(minus, 12)));
  c[1] = limb_add(c[1], limb_down(minus, LIMB_TRITS - 12));
  c[FULL_LIMBS] = limb_down(limb_up(c[FULL_LIMBS], LIMB_TRITS - 1), LIMB_TRITS - 1);
#pragma unroll
  for (int i = 0; i < LIMBS; i++) d[i] = c[i];
}
