// SHA-256 (FIPS 180-4), for messages of less than 2^29 bytes.
#pragma once

#include "system.h"

enum { SHA256_BYTES = 32 };

typedef struct {
  uint32_t state[8];
  uint32_t block[16];
  uint32_t size;
} sha256_t;

void sha256_start(sha256_t *hash);
void sha256_add(sha256_t *hash, const void *data, size_t size);
void sha256_finish(sha256_t *hash, uint8_t digest[SHA256_BYTES]);
