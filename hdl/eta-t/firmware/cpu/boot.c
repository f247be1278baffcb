#include "../group.h"

// The units need no set-up. Custom instructions are off until bit 31 of this register of VexRiscv's is set.
bool boot(void) {
  __asm__ volatile("csrw 0xbc0, %0" ::"r"(1u << 31));
  return receive_word() == 0;
}
