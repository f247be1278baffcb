#include "sha256.h"

#include "program.h"

static uint32_t rotate(uint32_t word, int places) { return word >> places | word << (32 - places); }

static void compress(sha256_t *hash) {
  static const uint32_t constants[64] = SHA256_CONSTANTS;
  uint32_t w[64], v[8];
  for (int i = 0; i < 16; i++) w[i] = hash->block[i];
  for (int i = 16; i < 64; i++) {
    uint32_t far = w[i - 15], near = w[i - 2];
    w[i] = w[i - 16] + (rotate(far, 7) ^ rotate(far, 18) ^ far >> 3) + w[i - 7] +
           (rotate(near, 17) ^ rotate(near, 19) ^ near >> 10);
  }
  for (int i = 0; i < 8; i++) v[i] = hash->state[i];
  for (int i = 0; i < 64; i++) {
    uint32_t a = v[0], e = v[4];
    uint32_t t = v[7] + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + (v[6] ^ (e & (v[5] ^ v[6]))) + constants[i] + w[i];
    uint32_t majority = (a & v[1]) | (v[2] & (a | v[1]));
#pragma unroll
    for (int j = 7; j > 0; j--) v[j] = v[j - 1];
    v[4] += t;
    v[0] = t + (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + majority;
  }
  for (int i = 0; i < 8; i++) hash->state[i] += v[i];
}

void sha256_start(sha256_t *hash) { *hash = (sha256_t){.state = SHA256_START}; }

void sha256_add(sha256_t *hash, const void *data, size_t size) {
  uint32_t place = hash->size;
  hash->size += size;
  for (const uint8_t *byte = data; size--; byte++) {
    ((uint8_t *)hash->block)[place++ % 64 ^ 3] = *byte;  // the words are big-endian, and the CPU is not
    if (place % 64 == 0) compress(hash);
  }
}

void sha256_finish(sha256_t *hash, uint8_t digest[SHA256_BYTES]) {
  static const uint8_t padding[68] = {0x80};
  uint32_t bits = __builtin_bswap32(8 * hash->size);
  sha256_add(hash, padding, 5 + (55 - hash->size) % 64);
  sha256_add(hash, &bits, 4);
  for (int i = 0; i < SHA256_BYTES; i++) digest[i] = ((const uint8_t *)hash->state)[i ^ 3];
}
