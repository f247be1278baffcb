// F3 = F[rho] with rho^3 = rho + 1, and F6 = F3[sigma] with sigma^2 = -1. A result may overwrite an operand.
#pragma once

#include "field.h"

typedef field_t cubic_t[3];

// u + v sigma
typedef struct {
  cubic_t u, v;
} sextic_t;

void cubic_add(cubic_t d, const cubic_t a, const cubic_t b);
void cubic_sub(cubic_t d, const cubic_t a, const cubic_t b);
void cubic_mul(cubic_t d, const cubic_t a, const cubic_t b);
void cubic_invert(cubic_t d, const cubic_t a);

void sextic_mul(sextic_t *d, const sextic_t *a, const sextic_t *b);
void frobenius(sextic_t *a);  // the power 3^97
void conjugate(sextic_t *a);

// The power 3^times, where times is 1 mod 6.
void sextic_cube_times(sextic_t *a, int times);
