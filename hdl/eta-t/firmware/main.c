#include "group.h"
#include "ibe.h"

enum { PAIR = 3, IBE_ENCRYPT, IBE_DECRYPT };

static point_t key;

bool set_key(void) {
  receive_point(&key);
  return true;
}

static bool pair_points(void) {
  point_t p, q;
  packed_t value[6];
  receive_point(&p);
  receive_point(&q);
  if (!received_all()) return false;
  pair(value, &p, &q);
  for (int i = 0; i < 6; i++) send(value[i].words, ELEMENT_WORDS);
  return true;
}

bool operate(void) { return OPERATION == PAIR ? pair_points() : OPERATION == IBE_ENCRYPT ? encrypt(&key) : decrypt(&key); }
