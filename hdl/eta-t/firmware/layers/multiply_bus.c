// The product on the bus multiplier: 14 writes and 7 reads.
#include "words.h"

void mul(field_t d, const field_t a, const field_t b) {
  set_flags(FLAG_PRODUCT);
  uint32_t words[ELEMENT_WORDS];
#pragma unroll
  for (int i = 0; i < ELEMENT_WORDS; i++) DEVICE[i] = word_of(a, i);
#pragma unroll
  for (int i = 0; i < ELEMENT_WORDS; i++) DEVICE[8 + i] = word_of(b, i);
#pragma unroll
  for (int i = 0; i < ELEMENT_WORDS; i++) words[i] = DEVICE[i];
  from_words(d, words);
  set_flags(0);
}
