#include "tower.h"

void cubic_add(cubic_t d, const cubic_t a, const cubic_t b) {
  for (int i = 0; i < 3; i++) add(d[i], a[i], b[i]);
}

void cubic_sub(cubic_t d, const cubic_t a, const cubic_t b) {
  for (int i = 0; i < 3; i++) sub(d[i], a[i], b[i]);
}

static void cross(field_t d, const cubic_t a, const cubic_t b, int i, int j) {
  field_t sum;
  add(d, a[i], a[j]);
  add(sum, b[i], b[j]);
  mul(d, d, sum);
}

void cubic_mul(cubic_t d, const cubic_t a, const cubic_t b) {
  field_t m[3], m01, m02, m12;
  for (int i = 0; i < 3; i++) mul(m[i], a[i], b[i]);
  cross(m01, a, b, 0, 1);
  cross(m02, a, b, 0, 2);
  cross(m12, a, b, 1, 2);
  sub(m12, m12, m[1]);
  sub(m[2], m[0], m[2]);
  add(d[0], m12, m[2]);
  add(m01, m01, m12);
  sub(m01, m01, m[0]);
  sub(d[1], m01, m[1]);
  sub(m02, m02, m[0]);
  add(d[2], m02, m[1]);
}

// a b - c e
static void minor(field_t d, const field_t a, const field_t b, const field_t c, const field_t e) {
  field_t other;
  mul(d, a, b);
  mul(other, c, e);
  sub(d, d, other);
}

void cubic_invert(cubic_t d, const cubic_t a) {
  field_t c[3], s, norm;
  add(s, a[0], a[2]);
  add(norm, a[1], a[2]);
  minor(c[0], s, s, a[1], norm);
  minor(c[1], a[2], a[2], a[0], a[1]);
  minor(c[2], a[1], a[1], a[2], s);
  mul(norm, a[0], c[0]);
  for (int i = 1; i < 3; i++) {
    mul(s, a[3 - i], c[i]);
    add(norm, norm, s);
  }
  invert(norm, norm);
  for (int i = 0; i < 3; i++) mul(d[i], c[i], norm);
}

void sextic_mul(sextic_t *d, const sextic_t *a, const sextic_t *b) {
  cubic_t uu, vv, mixed;
  cubic_add(uu, a->u, a->v);
  cubic_add(vv, b->u, b->v);
  cubic_mul(mixed, uu, vv);
  cubic_mul(uu, a->u, b->u);
  cubic_mul(vv, a->v, b->v);
  cubic_sub(d->u, uu, vv);
  cubic_sub(mixed, mixed, uu);
  cubic_sub(d->v, mixed, vv);
}

void frobenius(sextic_t *a) {
  add(a->u[0], a->u[0], a->u[1]);
  add(a->u[0], a->u[0], a->u[2]);
  sub(a->u[1], a->u[1], a->u[2]);
  add(a->v[0], a->v[0], a->v[1]);
  sub(a->v[1], a->v[2], a->v[1]);
  sub(a->v[2], zero, a->v[2]);
  sub(a->v[0], a->v[2], a->v[0]);
}

void conjugate(sextic_t *a) {
  for (int i = 0; i < 3; i++) sub(a->v[i], zero, a->v[i]);
}

void sextic_cube_times(sextic_t *a, int times) {
  for (int i = 0; i < 3; i++) {
    cube_times(a->u[i], a->u[i], times);
    cube_times(a->v[i], a->v[i], times);
  }
  frobenius(a);
}
