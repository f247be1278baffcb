#include "field.h"

const field_t zero;

#if GENERIC

const field_t one = {1};

void unpack(field_t d, const packed_t *a) { copy(d, a->words); }
void pack(packed_t *d, const field_t a) { copy(d->words, a); }

#else

const field_t one = {{1, 0}};

static uint32_t swap_bits(uint32_t word, uint32_t mask, int distance) {
  uint32_t differ = (word ^ word >> distance) & mask;
  return word ^ differ ^ differ << distance;
}

// These swaps take a word's even bits to its low half; in the reverse order they bring them back.
static const uint32_t masks[] = {0x22222222, 0x0c0c0c0c, 0x00f000f0, 0x0000ff00};

void unpack(field_t d, const packed_t *a) {
  copy(d, zero);
  for (int i = 0; i < ELEMENT_WORDS; i++) {
    uint32_t word = a->words[i];
    for (int j = 0; j < 4; j++) word = swap_bits(word, masks[j], 1 << j);
    d[i / 2] = limb_join(d[i / 2], limb_up((limb_t){word & 0xffff, word >> 16}, i % 2 * 16));
  }
}

void pack(packed_t *d, const field_t a) {
  for (int i = 0; i < ELEMENT_WORDS; i++) {
    limb_t half = limb_down(a[i / 2], i % 2 * 16);
    uint32_t word = half.twos << 16 | (half.ones & 0xffff);
    for (int j = 4; j--;) word = swap_bits(word, masks[j], 1 << j);
    d->words[i] = word;
  }
}

#endif

void copy(field_t d, const field_t a) {
  for (int i = 0; i < LIMBS; i++) d[i] = a[i];
}

bool is_nothing(const field_t a) {
  packed_t packed;
  uint32_t any = 0;
  pack(&packed, a);
  for (int i = 0; i < ELEMENT_WORDS; i++) any |= packed.words[i];
  return any == 0;
}

// All the loads come first, since the CPU waits for a word that it has only just loaded.
static inline __attribute__((always_inline)) void combine(field_t d, const field_t a, const field_t b, bool negated) {
  field_t sum;
#pragma unroll
  for (int i = 0; i < LIMBS; i++) sum[i] = limb_add(a[i], negated ? limb_negate(b[i]) : b[i]);
#pragma unroll
  for (int i = 0; i < LIMBS; i++) d[i] = sum[i];
}

void add(field_t d, const field_t a, const field_t b) { combine(d, a, b, false); }
void sub(field_t d, const field_t a, const field_t b) { combine(d, a, b, true); }

void cube_times(field_t d, const field_t a, int times) {
  cube(d, a);
  while (--times) cube(d, d);
}

// a^(1 + q + ... + q^47) for q = 3^step, along 1, 2, 3, 6, 12, 24, 48.
static void power_of_48_terms(field_t d, const field_t a, int step) {
  field_t shifted;
  copy(d, a);
  for (int i = 0; i < 2; i++) {
    cube_times(d, d, step);
    mul(d, d, a);
  }
  for (int terms = 3; terms < 48; terms *= 2) {
    cube_times(shifted, d, step * terms);
    mul(d, d, shifted);
  }
}

void invert(field_t d, const field_t a) {
  field_t u, v;
  power_of_48_terms(u, a, 1);
  cube_times(v, u, 48);
  mul(v, v, u);
  cube(v, v);
  mul(v, v, v);
  mul(d, v, a);
}

// (3^97 + 1) / 4 = 1 + 6 (1 + 9 + ... + 9^47)
void square_root(field_t d, const field_t a) {
  field_t u;
  power_of_48_terms(u, a, 2);
  cube(u, u);
  mul(u, u, u);
  mul(d, u, a);
}
