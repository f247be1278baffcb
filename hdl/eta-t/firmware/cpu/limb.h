// A limb is the run of trits that the CPU adds at once.
#pragma once

#include "../group.h"

#if GENERIC

// Sixteen trits as on the streams, added by a custom instruction.
enum { LIMB_TRITS = 16 };
typedef uint32_t limb_t;

static inline limb_t limb_add(limb_t a, limb_t b) { return CUSTOM_PURE(0, a, b); }
static inline limb_t limb_negate(limb_t a) { return negate_word(a); }
static inline limb_t limb_up(limb_t a, int trits) { return a << 2 * trits; }
static inline limb_t limb_down(limb_t a, int trits) { return a >> 2 * trits; }
static inline limb_t limb_join(limb_t a, limb_t b) { return a | b; }

#else

// Thirty-two trits in two planes, so that a sum is seven logical operations.
enum { LIMB_TRITS = 32 };
typedef struct {
  uint32_t ones, twos;
} limb_t;

static inline limb_t limb_add(limb_t a, limb_t b) {
  uint32_t differ = (a.ones | b.twos) ^ (a.twos | b.ones);
  return (limb_t){differ ^ (a.twos | b.twos), differ ^ (a.ones | b.ones)};
}
static inline limb_t limb_negate(limb_t a) { return (limb_t){a.twos, a.ones}; }
static inline limb_t limb_up(limb_t a, int trits) { return (limb_t){a.ones << trits, a.twos << trits}; }
static inline limb_t limb_down(limb_t a, int trits) { return (limb_t){a.ones >> trits, a.twos >> trits}; }
static inline limb_t limb_join(limb_t a, limb_t b) { return (limb_t){a.ones | b.ones, a.twos | b.twos}; }

#endif
