// The eta_T pairing, with the reversed loop of Beuchat and others (2008), which takes no cube roots.
#include "tower.h"

// a (k - t rho - rho^2), in five products
static void times_trinomial(cubic_t d, const cubic_t a, const field_t k, const field_t t) {
  field_t m0, m1, m2, m4, e;
  mul(m0, a[0], k);
  mul(m1, a[1], t);
  mul(m2, a[2], k);
  add(m4, a[0], a[1]);
  sub(e, k, t);
  mul(m4, m4, e);
  mul(e, a[2], t);
  add(e, e, a[1]);
  sub(m1, m1, a[2]);
  sub(m2, m2, a[0]);
  add(m2, m2, a[2]);
  sub(d[2], m2, m1);
  sub(m4, m4, m0);
  add(m4, m4, m1);
  sub(d[1], m4, e);
  sub(d[0], m0, e);
}

// r (-t^2 + yp yq sigma - t rho - rho^2), in fifteen
static void times_line(sextic_t *r, const field_t t, const field_t yp, const field_t yq) {
  field_t c, u;
  cubic_t x, mixed;
  mul(c, t, t);
  sub(c, zero, c);
  mul(u, yp, yq);
  times_trinomial(x, r->u, c, t);
  cubic_add(mixed, r->u, r->v);
  add(c, c, u);
  times_trinomial(mixed, mixed, c, t);
  for (int i = 0; i < 3; i++) mul(r->v[i], r->v[i], u);
  cubic_sub(r->u, x, r->v);
  cubic_sub(mixed, mixed, x);
  cubic_sub(r->v, mixed, r->v);
}

static void miller(sextic_t *r, const point_t *p, const point_t *q) {
  field_t xp, yp, xq, yq, t;
  unpack(xp, &p->x);
  unpack(yp, &p->y);
  unpack(xq, &q->x);
  unpack(yq, &q->y);
  add(xp, xp, one);
  cube(xq, xq);
  cube(yq, yq);
  add(t, xp, xq);
  *r = (sextic_t){0};
  mul(r->u[0], yp, t);
  sub(yp, zero, yp);
  copy(r->u[1], yp);
  copy(r->v[0], yq);
  times_line(r, t, yp, yq);
  for (int i = 0; i < 48; i++) {
    cube_times(xq, xq, 2);
    sub(xq, xq, one);
    cube_times(yq, yq, 2);
    sub(yq, zero, yq);
    add(t, xp, xq);
    sextic_cube_times(r, 1);
    times_line(r, t, yp, yq);
  }
}

// The power (3^291 - 1) (3^97 + 1) (3^97 + 1 - 3^49).
static void final_power(sextic_t *w) {
  sextic_t other, last;
  cubic_t divisor;
  cubic_mul(other.u, w->u, w->u);
  cubic_mul(other.v, w->v, w->v);
  cubic_mul(w->v, w->u, w->v);
  cubic_sub(w->u, other.u, other.v);
  cubic_add(divisor, other.u, other.v);
  cubic_invert(divisor, divisor);
  cubic_mul(w->u, w->u, divisor);
  cubic_mul(w->v, w->v, divisor);
  for (int i = 0; i < 2; i++) {
    last = other = *w;
    frobenius(&other);
    sextic_mul(w, w, &other);
  }
  sextic_cube_times(&last, 49);
  conjugate(&last);
  sextic_mul(w, w, &last);
}

void pair(packed_t value[6], const point_t *p, const point_t *q) {
  sextic_t r;
  miller(&r, p, q);
  final_power(&r);
  for (int i = 0; i < 3; i++) {
    pack(&value[2 * i], r.u[i]);
    pack(&value[2 * i + 1], r.v[i]);
  }
}
