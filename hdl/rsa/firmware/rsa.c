// RSA on the coprocessor: the binary method, with a command for each product.
#include "coprocessor.h"
#include "program.h"

enum { FLAG_SQUARING = 1, FLAG_MULTIPLYING = 2 };

static uint32_t exponent[WORDS];

static void product(uint32_t flag, slot_t factor) {
  set_flags(flag);
  call(ROUTINE_MULTIPLY, SLOT_POWER, SLOT_POWER, factor);
  set_flags(0);
}

static void begin(void) { call(ROUTINE_MULTIPLY, SLOT_POWER, SLOT_BASE, SLOT_ONE); }
static void square(void) { product(FLAG_SQUARING, SLOT_POWER); }
static void multiply(void) { product(FLAG_MULTIPLYING, SLOT_BASE); }

bool set_key(void) {
  receive(exponent, WORDS);
  return receive_blocks();
}

bool operate(void) {
  if (!receive_residues(SLOT_BASE, 1) || !received_all()) return false;
  call(ROUTINE_MULTIPLY, SLOT_BASE, SLOT_BASE, SLOT_R_SQUARED);
  slot_t power = binary_method(exponent, WORDS, begin, square, multiply) ? SLOT_POWER : SLOT_ONE;
  call(ROUTINE_MULTIPLY, SLOT_POWER, power, SLOT_UNIT);
  send_residues(SLOT_POWER, 1);
  return true;
}
