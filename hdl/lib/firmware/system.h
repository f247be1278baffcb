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
static inline void set_flags(uint32_t flags) { SYSTEM[SET_FLAGS] = flags; }
