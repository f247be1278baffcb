#include "system.h"

enum { HEADER_KEY = 0x80, STATUS_OK = 0, STATUS_REFUSED = 1 };

extern uint32_t bss_start[], bss_end[];

static bool ended, overrun;

uint32_t receive_word(void) {
  if (ended) {
    overrun = true;
    return 0;
  }
  uint32_t word = SYSTEM[INPUT_WORD];
  ended = SYSTEM[INPUT_ENDED];
  return word;
}

void receive(uint32_t *words, size_t count) {
  while (count--) *words++ = receive_word();
}

bool received_all(void) { return ended && !overrun; }

static bool finish_packet(bool accepted) {
  accepted = accepted && received_all();
  while (!ended) receive_word();
  ended = overrun = false;
  SYSTEM[OUTPUT_LAST] = accepted ? STATUS_OK : STATUS_REFUSED;
  return accepted;
}

__attribute__((used)) static _Noreturn void serve(void) {
  for (volatile uint32_t *word = bss_start; word < bss_end; word++) *word = 0;
  bool booted = finish_packet(boot()), ready = booted && !KEYED;
  for (;;) {
    uint32_t header = receive_word();
#if KEYED
    if (booted && header == HEADER_KEY) {
      ready = finish_packet(set_key());
      continue;
    }
#endif
    finish_packet(ready && header == OPERATION && operate());
  }
}

__attribute__((naked, section(".text.start"))) void start(void) { __asm__("la sp, stack_top\n j serve"); }
