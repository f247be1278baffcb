// The cube in software: a table moves trit i to place 3 i, a quarter of a limb at a time, and that is reduced.
#include "../cpu/field.h"

static const uint32_t spread[256] = SPREAD;

static inline limb_t spread_quarter(limb_t limb, int quarter) {
  limb = limb_down(limb, quarter * LIMB_TRITS / 4);
#if GENERIC
  return spread[limb & 0xff];
#else
  return (limb_t){spread[limb.ones & 0xff], spread[limb.twos & 0xff]};
#endif
}

void cube(field_t d, const field_t a) {
  set_flags(FLAG_CUBING);
  enum { QUARTER = LIMB_TRITS / 4 };
  limb_t c[3 * FULL_LIMBS + 1];
#pragma unroll
  for (int i = 0; i < FULL_LIMBS; i++) {
#pragma unroll
    for (int j = 0; j < 3; j++) {
      limb_t low = limb_down(spread_quarter(a[i], j), j * QUARTER);
      c[3 * i + j] = limb_join(low, limb_up(spread_quarter(a[i], j + 1), (3 - j) * QUARTER));
    }
  }
  c[3 * FULL_LIMBS] = a[FULL_LIMBS];
  reduce(d, c, 3 * FULL_LIMBS + 1);
  set_flags(0);
}
