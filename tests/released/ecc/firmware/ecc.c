// Point multiplication on the coprocessor: the binary method in Jacobian coordinates.
//
// With a scalar below the order, no addition meets equal or opposite points. If one did, Z would be zero from
// then on, and the inversion refuses that.
#include "program.h"
#include "prime_field.h"

enum { FLAG_ADDING = 1, FLAG_DOUBLING = 2 };

static void flagged(uint32_t flag, uint32_t sequence) {
  set_flags(flag);
  run(sequence);
  set_flags(0);
}

static void begin(void) { run(SEQUENCE_BEGIN); }
static void twice(void) { flagged(FLAG_DOUBLING, SEQUENCE_DOUBLE); }
static void add(void) { flagged(FLAG_ADDING, SEQUENCE_ADD); }

bool operate(void) {
  uint32_t scalar[SCALAR_WORDS];
  receive(scalar, SCALAR_WORDS);
  if (!receive_residues(SLOT_POINT, 2) || !received_all()) return false;
  run(SEQUENCE_ENTER);
  if (!is_zero(SLOT_DEFECT, 1) || !binary_method(scalar, SCALAR_WORDS, begin, twice, add)) return false;
  call(ROUTINE_ADD, SLOT_DIVISOR, SLOT_SUM + 2, SLOT_ZERO);
  if (!invert()) return false;
  run(SEQUENCE_LEAVE);
  send_residues(SLOT_POINT, 2);
  return true;
}
