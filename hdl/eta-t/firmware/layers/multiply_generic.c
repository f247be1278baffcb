// The product by the generic instructions: 49 partial products of two calls each, summed and reduced.
#include "../cpu/field.h"

void mul(field_t d, const field_t a, const field_t b) {
  set_flags(FLAG_PRODUCT);
  limb_t c[2 * LIMBS] = {0};
#pragma unroll
  for (int i = 0; i < LIMBS; i++) {
#pragma unroll
    for (int j = 0; j < LIMBS; j++) {
      limb_t low = CUSTOM(1, a[i], b[j]), high = CUSTOM(2, 0, 0);
      c[i + j] = i + j ? limb_add(c[i + j], low) : low;
      c[i + j + 1] = i && j < FULL_LIMBS ? limb_add(c[i + j + 1], high) : high;
    }
  }
  reduce(d, c, 2 * LIMBS - 1);
  set_flags(0);
}
