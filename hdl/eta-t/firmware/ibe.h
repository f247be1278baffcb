// Boneh and Franklin's FullIdent. Each takes its input from the stream and sends its output, or returns false.
#pragma once

#include "group.h"

bool encrypt(const point_t *master_public);
bool decrypt(const point_t *private_key);

static inline void receive_point(point_t *point) {
  receive(point->x.words, ELEMENT_WORDS);
  receive(point->y.words, ELEMENT_WORDS);
}
