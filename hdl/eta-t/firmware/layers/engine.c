// The curve's operations as packets to the engine. Their programs are in programs.py.
#include "../group.h"

enum { WORD, LAST_WORD };
enum { HEADER_FIRMWARE = 0x81 };

static void put(const uint32_t *words, size_t count) {
  while (count--) DEVICE[WORD] = *words++;
}

static void put_last(const packed_t *a) {
  put(a->words, ELEMENT_WORDS - 1);
  DEVICE[LAST_WORD] = a->words[ELEMENT_WORDS - 1];
}

// Returns whether the element is zero.
static bool get(packed_t *a) {
  uint32_t any = 0;
  for (int i = 0; i < ELEMENT_WORDS; i++) any |= a->words[i] = DEVICE[WORD];
  return any == 0;
}

static bool succeeded(void) { return DEVICE[WORD] == 0; }

// The engine's own firmware follows the image, after its length.
bool boot(void) {
  uint32_t count = receive_word();
  if (count == 0 || count > 1 << 16) return false;
  DEVICE[WORD] = HEADER_FIRMWARE;
  while (--count) DEVICE[WORD] = receive_word();
  DEVICE[LAST_WORD] = receive_word();
  return succeeded();
}

bool lift(point_t *point) {
  packed_t defect;
  DEVICE[WORD] = ENGINE_LIFT;
  put_last(&point->x);
  get(&point->y);
  bool fits = get(&defect);
  return succeeded() && fits;
}

bool multiply_point(point_t *product, const point_t *point, const digits_t *digits) {
  packed_t z;
  DEVICE[WORD] = ENGINE_MULTIPLY_POINT;
  put(digits->words, DIGIT_WORDS);
  put(point->x.words, ELEMENT_WORDS);
  put_last(&point->y);
  get(&product->x);
  get(&product->y);
  bool finite = !get(&z);
  return succeeded() && finite;
}

void pair(packed_t value[6], const point_t *p, const point_t *q) {
  DEVICE[WORD] = ENGINE_PAIR;
  put(p->x.words, ELEMENT_WORDS);
  put(p->y.words, ELEMENT_WORDS);
  put(q->x.words, ELEMENT_WORDS);
  put_last(&q->y);
  for (int i = 0; i < 6; i++) get(&value[i]);
  succeeded();
}
