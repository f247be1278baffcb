// The product by the comb method, two trits of each limb of b at a time.
#include "../cpu/field.h"

void mul(field_t d, const field_t a, const field_t b) {
  set_flags(FLAG_PRODUCT);
  // Row r is a times the digit whose ones are the low two bits of r, and whose twos are the high two.
  enum { ONE = 1, X = 2, MINUS_ONE = 4, MINUS_X = 8 };
  field_t rows[13];
#pragma unroll
  for (int i = 0; i < LIMBS; i++) {
    limb_t plain = a[i], raised = limb_join(limb_up(plain, 1), i ? limb_down(a[i - 1], LIMB_TRITS - 1) : (limb_t){0});
    limb_t sum = limb_add(raised, plain), difference = limb_add(raised, limb_negate(plain));
    rows[0][i] = (limb_t){0};
    rows[MINUS_ONE][i] = limb_negate(rows[ONE][i] = plain);
    rows[MINUS_X][i] = limb_negate(rows[X][i] = raised);
    rows[MINUS_X | MINUS_ONE][i] = limb_negate(rows[X | ONE][i] = sum);
    rows[MINUS_X | ONE][i] = limb_negate(rows[X | MINUS_ONE][i] = difference);
  }

  limb_t c[2 * LIMBS - 1] = {0};
  for (int place = LIMB_TRITS - 2;; place -= 2) {
#pragma unroll
    for (int j = 0; j < FULL_LIMBS; j++) {
      const limb_t digit = limb_down(b[j], place), *row = rows[(digit.ones & 3) | (digit.twos & 3) << 2];
#pragma unroll
      for (int i = 0; i < LIMBS; i++) c[i + j] = limb_add(c[i + j], row[i]);
    }
    if (!place) break;
#pragma unroll
    for (int i = 2 * FULL_LIMBS - 1; i > 0; i--) c[i] = limb_join(limb_up(c[i], 2), limb_down(c[i - 1], LIMB_TRITS - 2));
    c[0] = limb_up(c[0], 2);
  }
  const limb_t *row = rows[(b[FULL_LIMBS].ones & 1) | (b[FULL_LIMBS].twos & 1) << 2];
#pragma unroll
  for (int i = 0; i < LIMBS; i++) c[i + FULL_LIMBS] = limb_add(c[i + FULL_LIMBS], row[i]);
  reduce(d, c, 2 * LIMBS - 1);
  set_flags(0);
}
