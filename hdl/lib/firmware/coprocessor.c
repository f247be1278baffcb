#include "coprocessor.h"

// The formats are those of hdl/lib/rtl/coprocessor/coprocessor_pkg.sv.
enum { REGISTER_A, REGISTER_B, REGISTER_C };
enum { MEMORY_DATA, MEMORY_MICROCODE, MEMORY_SEQUENCES };
enum { MAX_WORDS = 64, MAX_STEPS = 1024, SLOT_MODULUS = 0 };
#define IS_SEQUENCE (1u << 31)
#define LAST_STEP (1u << 31)
#define SEEK (1u << 30)

size_t operand_words;

static size_t slot_words;
static bool type_b;
static uint32_t steps[MAX_STEPS];  // Type-A's copy of the sequences
static uint32_t modulus[MAX_WORDS];
static volatile bool done;

__attribute__((interrupt, aligned(4))) static void on_interrupt(void) {
  (void)DEVICE[REGISTER_A];
  done = true;
}

static void command(uint32_t word) {
  done = false;
  DEVICE[REGISTER_A] = word;
  while (!done) {
  }
}

static void seek(slot_t slot) { DEVICE[REGISTER_A] = SEEK | slot * slot_words; }

static uint32_t encode(uint32_t entry, slot_t d, slot_t a, slot_t b) { return entry << 21 | d << 14 | a << 7 | b; }

void call(uint32_t routine, slot_t d, slot_t a, slot_t b) { command(encode(routine, d, a, b)); }

static slot_t resolve(uint8_t operand, const slot_t bases[3]) {
  return operand & 0x80 ? bases[operand >> 5 & 3] + (operand & 0x1f) : operand;
}

void run_sequence(uint32_t first, slot_t d, slot_t a, slot_t b) {
  if (type_b) {
    command(IS_SEQUENCE | encode(first, d, a, b));
    return;
  }
  const slot_t bases[] = {b, a, d};
  uint32_t step;
  do {
    step = steps[first++];
    call(step >> 24 & 0x7f, resolve(step >> 16, bases), resolve(step >> 8, bases), resolve(step, bases));
  } while (!(step & LAST_STEP));
}

// A block is its length, a seek command, and its words. A length of zero ends them.
bool receive_blocks(void) {
  for (uint32_t count; (count = receive_word());) {
    uint32_t where = receive_word();
    if (where >> 30 != 1 || count > 1 << 16) return false;
    if (!type_b && (where >> 28 & 3) == MEMORY_SEQUENCES) {
      if (count > MAX_STEPS) return false;
      receive(steps, count);
      continue;
    }
    DEVICE[REGISTER_A] = where;
    while (count--) DEVICE[REGISTER_B] = receive_word();
  }
  seek(SLOT_MODULUS);
  for (size_t i = 0; i < operand_words; i++) modulus[i] = DEVICE[REGISTER_C];
  return true;
}

bool boot(void) {
  // 0xbc0 is VexRiscv's mask of external interrupts.
  __asm__ volatile("csrw mtvec, %0\n csrwi 0xbc0, 1\n csrs mie, %1\n csrsi mstatus, 8" ::"r"(on_interrupt), "r"(1 << 11));
  type_b = receive_word();
  slot_words = receive_word();
  operand_words = receive_word();
  return operand_words <= MAX_WORDS && receive_blocks();
}

bool receive_residues(slot_t first, size_t count) {
  bool all_below = true;
  for (slot_t slot = first; slot < first + count; slot++) {
    bool below = false;
    seek(slot);
    for (size_t i = 0; i < operand_words; i++) {
      uint32_t word = receive_word();
      DEVICE[REGISTER_B] = word;
      below = (word < modulus[i]) | ((word == modulus[i]) & below);
    }
    all_below &= below;
  }
  return all_below;
}

void send_residues(slot_t first, size_t count) {
  for (slot_t slot = first; slot < first + count; slot++) {
    seek(slot);
    for (size_t i = 0; i < operand_words; i++) send_word(DEVICE[REGISTER_C]);
  }
}

bool is_zero(slot_t first, size_t count) {
  uint32_t any = 0;
  for (slot_t slot = first; slot < first + count; slot++) {
    seek(slot);
    for (size_t i = 0; i < operand_words; i++) any |= DEVICE[REGISTER_C];
  }
  return any == 0;
}

bool binary_method(const uint32_t *exponent, size_t words, void begin(void), void square(void), void multiply(void)) {
  bool begun = false;
  for (size_t i = 32 * words; i--;) {
    bool one = exponent[i / 32] >> i % 32 & 1;
    if (begun) square();
    if (one) (begun ? multiply : begin)();
    begun |= one;
  }
  return begun;
}
