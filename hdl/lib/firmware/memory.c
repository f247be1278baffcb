// The compiler calls these to copy and clear structures.
#include "system.h"

void *memcpy(void *restrict to, const void *restrict from, size_t size) {
  if (((uintptr_t)to | (uintptr_t)from | size) % 4 == 0) {
    for (size_t i = 0; i < size / 4; i++) ((uint32_t *)to)[i] = ((const uint32_t *)from)[i];
  } else {
    for (size_t i = 0; i < size; i++) ((uint8_t *)to)[i] = ((const uint8_t *)from)[i];
  }
  return to;
}

void *memset(void *to, int byte, size_t size) {
  for (size_t i = 0; i < size; i++) ((uint8_t *)to)[i] = byte;
  return to;
}
