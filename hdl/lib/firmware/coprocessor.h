// Drives the Montgomery coprocessor. Numbers live in its slots, and have `operand_words` words.
#pragma once

#include "system.h"

typedef uint32_t slot_t;

extern size_t operand_words;

// The entry points of the microcode's routines, and the first step of each sequence, are in program.h.
void call(uint32_t routine, slot_t d, slot_t a, slot_t b);

// Under Type-B this is one command. Under Type-A the CPU issues each step.
void run_sequence(uint32_t first, slot_t d, slot_t a, slot_t b);
static inline void run(uint32_t first) { run_sequence(first, 0, 0, 0); }

// Takes the blocks of data that the driver prepared, to the end of the packet.
bool receive_blocks(void);

// Fills `count` slots from the stream. Returns whether every number is below the modulus.
bool receive_residues(slot_t first, size_t count);
void send_residues(slot_t first, size_t count);
bool is_zero(slot_t first, size_t count);

// The binary method, from the left: `begin` for the top bit, then `square` and, for a one, `multiply`.
// Returns false, having done nothing, if the exponent is zero.
bool binary_method(const uint32_t *exponent, size_t words, void begin(void), void square(void), void multiply(void));
