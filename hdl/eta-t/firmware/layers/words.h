// Between the CPU and its units an element is seven words: three of each plane, and then the top trit.
#pragma once

#include "../cpu/field.h"

static inline uint32_t word_of(const field_t a, int i) {
  return i < 3 ? a[i].ones : i < 6 ? a[i - 3].twos : a[3].ones | a[3].twos << 1;
}

static inline void from_words(field_t d, const uint32_t words[ELEMENT_WORDS]) {
  for (int i = 0; i < 3; i++) d[i] = (limb_t){words[i], words[i + 3]};
  d[3] = (limb_t){words[6] & 1, words[6] >> 1};
}
