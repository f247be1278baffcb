// CEILIDH on the coprocessor. As in the paper, a power is the binary method, and a square is a general product.
#include "program.h"
#include "prime_field.h"

enum { MULTIPLY = 1, EXPONENTIATE, AGREE };
enum { FLAG_PRODUCT = 1, FLAG_INVERSION = 2 };

static void product(slot_t d, slot_t a, slot_t b) {
  set_flags(FLAG_PRODUCT);
  run_sequence(SEQUENCE_PRODUCT, d, a, b);
  set_flags(0);
}

static void scale(slot_t d, slot_t a, slot_t factor) { run_sequence(SEQUENCE_SCALE, d, a, factor); }

static void begin(void) { scale(SLOT_POWER, SLOT_BASE, SLOT_ONE); }
static void square(void) { product(SLOT_POWER, SLOT_POWER, SLOT_POWER); }
static void times_base(void) { product(SLOT_POWER, SLOT_POWER, SLOT_BASE); }

static void raise_base(const uint32_t *exponent) {
  if (!binary_method(exponent, ORDER_WORDS, begin, square, times_base)) run(SEQUENCE_IDENTITY);
}

static bool flagged_invert(void) {
  set_flags(FLAG_INVERSION);
  bool invertible = invert();
  set_flags(0);
  return invertible;
}

static bool multiply(void) {
  if (!receive_residues(SLOT_POWER, 6) || !receive_residues(SLOT_BASE, 6) || !received_all()) return false;
  // One factor R is all that a product needs to give a plain residue.
  scale(SLOT_BASE, SLOT_BASE, SLOT_R_SQUARED);
  times_base();
  send_residues(SLOT_POWER, 6);
  return true;
}

static bool exponentiate(void) {
  uint32_t exponent[ORDER_WORDS];
  if (!receive_residues(SLOT_BASE, 6)) return false;
  receive(exponent, ORDER_WORDS);
  if (!received_all()) return false;
  scale(SLOT_BASE, SLOT_BASE, SLOT_R_SQUARED);
  raise_base(exponent);
  scale(SLOT_POWER, SLOT_POWER, SLOT_UNIT);
  send_residues(SLOT_POWER, 6);
  return true;
}

static bool agree(void) {
  static const uint32_t order[] = ORDER;
  uint32_t secret[ORDER_WORDS];
  receive(secret, ORDER_WORDS);
  if (!receive_residues(SLOT_PAIR, 2) || !received_all()) return false;

  run(SEQUENCE_DECOMPRESS);
  if (is_zero(SLOT_F, 1) || !flagged_invert()) return false;
  scale(SLOT_BASE, SLOT_BASE, SLOT_INVERSE);

  raise_base(order);
  call(ROUTINE_SUBTRACT, SLOT_POWER, SLOT_POWER, SLOT_ONE);
  if (!is_zero(SLOT_POWER, 6)) return false;

  raise_base(secret);
  run(SEQUENCE_COMPRESS);
  if (!flagged_invert()) return false;
  run(SEQUENCE_DIVIDE);
  send_residues(SLOT_PAIR, 2);
  return true;
}

bool operate(void) { return OPERATION == MULTIPLY ? multiply() : OPERATION == EXPONENTIATE ? exponentiate() : agree(); }
