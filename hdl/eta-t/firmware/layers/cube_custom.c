// The cube by custom instructions: 4 load, 1 computes and 7 read.
#include "words.h"

void cube(field_t d, const field_t a) {
  set_flags(FLAG_CUBING);
  uint32_t words[ELEMENT_WORDS];
#pragma unroll
  for (int i = 0; i < ELEMENT_WORDS; i++) words[i] = word_of(a, i);
  CUSTOM(0, words[0], words[1]);
  CUSTOM(1, words[2], words[3]);
  CUSTOM(2, words[4], words[5]);
  CUSTOM(3, words[6], 0);
  CUSTOM(4, 0, 0);
  words[0] = CUSTOM(8, 0, 0);
  words[1] = CUSTOM(9, 0, 0);
  words[2] = CUSTOM(10, 0, 0);
  words[3] = CUSTOM(11, 0, 0);
  words[4] = CUSTOM(12, 0, 0);
  words[5] = CUSTOM(13, 0, 0);
  words[6] = CUSTOM(14, 0, 0);
  from_words(d, words);
  set_flags(0);
}
