// What every firmware has: the packet streams and the activity flags. See docs/cpu.md.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SYSTEM ((volatile uint32_t *)0x80000000)
#define DEVICE ((volatile uint32_t *)0x80000100)

enum { INPUT_WORD, INPUT_ENDED, OUTPUT_WORD, OUTPUT_LAST, SET_FLAGS };

// The firmware supplies these. Each returns whether it accepts its packet, and the system sends the status.
bool boot(void);     // reads what follows the image in the firmware packet
bool set_key(void);  // only if the operation has a key
bool operate(void);  // OPERATION is its number

// Past the end of its packet this gives zeros, and spoils the packet.
uint32_t receive_word(void);
void receive(uint32_t *words, size_t count);

// Whether the packet held exactly what has been received.
bool received_all(void);

static inline void send_word(uint32_t word) { SYSTEM[OUTPUT_WORD] = word; }
static inline void send(const uint32_t *words, size_t count) {
  while (count--) send_word(*words++);
}
static inline void set_flags(uint32_t flags) { SYSTEM[SET_FLAGS] = flags; }

// A custom instruction; the function's number, below 1024, is a constant. A pure one neither keeps nor reads state.
#define CUSTOM(function, a, b) CUSTOM_AS(volatile, function, a, b)
#define CUSTOM_PURE(function, a, b) CUSTOM_AS(, function, a, b)
#define CUSTOM_AS(qualifier, function, a, b)                                            \
  ({                                                                                    \
    uint32_t result;                                                                    \
    __asm__ qualifier(".insn r 0x0b, %3, %4, %0, %z1, %z2"                              \
                      : "=r"(result)                                                    \
                      : "rJ"(a), "rJ"(b), "i"((function) % 8), "i"((function) / 8));    \
    result;                                                                             \
  })
