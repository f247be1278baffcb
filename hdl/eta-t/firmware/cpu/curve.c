#include "field.h"

typedef struct {
  field_t x, y, z;
} projective_t;

bool lift(point_t *point) {
  field_t x, y, square;
  unpack(x, &point->x);
  cube(square, x);
  sub(square, square, x);
  add(square, square, one);
  square_root(y, square);
  pack(&point->y, y);
  mul(y, y, y);
  sub(y, y, square);
  return is_nothing(y);
}

static void triple(projective_t *p) {
  cube_times(p->x, p->x, 2);
  cube_times(p->y, p->y, 2);
  cube_times(p->z, p->z, 2);
  sub(p->x, p->x, p->z);
  sub(p->y, zero, p->y);
}

// Adds q, whose z is 1, in nine products. If the two are equal or opposite, z is zero from then on.
static void add_affine(projective_t *p, const projective_t *q) {
  field_t run, rise, cubed, term, other;
  mul(run, q->x, p->z);
  sub(run, run, p->x);
  mul(rise, q->y, p->z);
  sub(rise, rise, p->y);
  cube(cubed, run);

  mul(term, run, p->z);
  mul(other, rise, rise);
  mul(term, term, other);
  sub(other, p->x, run);
  mul(other, other, cubed);
  add(p->x, term, other);

  sub(term, rise, p->y);
  mul(term, term, cubed);
  cube(other, rise);
  mul(other, other, p->z);
  sub(p->y, term, other);

  mul(p->z, p->z, cubed);
}

bool multiply_point(point_t *product, const point_t *point, const digits_t *digits) {
  projective_t table[3], sum;
  unpack(sum.x, &point->x);
  unpack(sum.y, &point->y);
  copy(sum.z, one);
  table[0] = table[1] = sum;
  sub(table[0].y, zero, sum.y);
  triple(&sum);
  table[2] = sum;
  for (uint32_t i = SCALAR_DIGITS; i--;) {
    triple(&sum);
    add_affine(&sum, &table[digits->words[i / 8] >> 4 * (i % 8) & 3]);
  }
  invert(sum.z, sum.z);
  mul(sum.x, sum.x, sum.z);
  mul(sum.y, sum.y, sum.z);
  pack(&product->x, sum.x);
  pack(&product->y, sum.y);
  return !is_nothing(sum.z);
}
