#include "ibe.h"

#include "scalar.h"
#include "sha256.h"

enum { DEGREE = 97, SEED_BYTES = 32, SEED_WORDS = SEED_BYTES / 4 };

static const point_t generator = {{GENERATOR_X}, {GENERATOR_Y}};

static uint32_t identity[IDENTITY_BYTES / 4], message[MESSAGE_BYTES / 4];

static bool receive_bytes(uint32_t *words, size_t *size, size_t limit) {
  *size = receive_word();
  if (*size > limit) return false;
  receive(words, (*size + 3) / 4);
  return true;
}

static void send_bytes(const uint32_t *words, size_t size) {
  send_word(size);
  send(words, (size + 3) / 4);
}

// Looks at every word, so that the time does not tell where they differ.
static bool equal_points(const point_t *a, const point_t *b) {
  uint32_t differ = 0;
  for (int i = 0; i < ELEMENT_WORDS; i++) differ |= (a->x.words[i] ^ b->x.words[i]) | (a->y.words[i] ^ b->y.words[i]);
  return differ == 0;
}

static void negate(packed_t *a) {
  for (int i = 0; i < ELEMENT_WORDS; i++) a->words[i] = negate_word(a->words[i]);
}

static void start_hash(sha256_t *hash, const char tag[2], const void *data, size_t size) {
  sha256_start(hash);
  sha256_add(hash, tag, 2);
  sha256_add(hash, data, size);
}

// Adds to `out`, by exclusive or, the hashes of what `prefix` has seen followed by 0, by 1, and so on.
static void mask(const sha256_t *prefix, void *out, size_t size) {
  uint8_t *bytes = out, digest[SHA256_BYTES];
  for (uint32_t counter = 0; size; counter++) {
    sha256_t hash = *prefix;
    uint32_t big_endian = __builtin_bswap32(counter);
    sha256_add(&hash, &big_endian, 4);
    sha256_finish(&hash, digest);
    for (size_t i = 0; i < SHA256_BYTES && size; i++, size--) *bytes++ ^= digest[i];
  }
}

// H1, but for its factor 7.
static void hash_to_curve(point_t *point, size_t identity_size) {
  for (uint32_t attempt = 0;; attempt++) {
    sha256_t hash;
    uint8_t bytes[DEGREE] = {0};
    uint32_t big_endian = __builtin_bswap32(attempt), above_constant = 0;
    start_hash(&hash, "H1", &big_endian, 4);
    sha256_add(&hash, identity, identity_size);
    mask(&hash, bytes, DEGREE);
    point->x = (packed_t){0};
    for (uint32_t i = 0; i < DEGREE; i++) {
      uint32_t trit = bytes[i] % 3;
      point->x.words[i / 16] |= trit << 2 * (i % 16);
      if (i) above_constant |= trit;
    }
    // The points that 7 sends to infinity are those whose x is 0, 1 or 2.
    if (above_constant && lift(point)) break;
  }
  const uint32_t *word = point->y.words;
  while (!*word) word++;
  if (*word & -*word & 0xaaaaaaaa) negate(&point->y);
}

// H2: masks or unmasks the seed with a pairing's value.
static void mask_seed(uint32_t *seed, const point_t *p, const point_t *q) {
  sha256_t hash;
  packed_t value[6];
  pair(value, p, q);
  start_hash(&hash, "H2", value, sizeof value);
  mask(&hash, seed, SEED_BYTES);
}

// H3.
static void derive_scalar(scalar_t *r, const uint32_t *seed, size_t message_size) {
  sha256_t hash;
  uint8_t bytes[SHA256_BYTES] = {0};
  start_hash(&hash, "H3", seed, SEED_BYTES);
  sha256_add(&hash, message, message_size);
  mask(&hash, bytes, sizeof bytes);
  scalar_from_bytes(r, bytes, sizeof bytes);
}

// H4.
static void mask_message(const uint32_t *seed, size_t size) {
  sha256_t hash;
  start_hash(&hash, "H4", seed, SEED_BYTES);
  mask(&hash, message, size);
}

static bool multiply(point_t *product, const point_t *point, const scalar_t *scalar, uint32_t factor) {
  digits_t digits;
  recode(&digits, scalar, factor);
  return multiply_point(product, point, &digits);
}

bool encrypt(const point_t *master_public) {
  size_t identity_size, size;
  uint32_t seed[SEED_WORDS];
  if (!receive_bytes(identity, &identity_size, IDENTITY_BYTES) || !receive_bytes(message, &size, MESSAGE_BYTES)) {
    return false;
  }
  receive(seed, SEED_WORDS);
  if (!received_all()) return false;

  // e(H1, Ppub)^r = e(r H1, Ppub), and a point is the cheaper of the two to multiply.
  scalar_t r;
  point_t hashed, u;
  derive_scalar(&r, seed, size);
  hash_to_curve(&hashed, identity_size);
  if (!multiply(&u, &generator, &r, 1) || !multiply(&hashed, &hashed, &r, 7)) return false;
  mask_message(seed, size);
  mask_seed(seed, &hashed, master_public);

  send(u.x.words, ELEMENT_WORDS);
  send(u.y.words, ELEMENT_WORDS);
  send(seed, SEED_WORDS);
  send_bytes(message, size);
  return true;
}

static bool is_in_subgroup(const point_t *point) {
  static const scalar_t order_plus_1 = {ORDER_PLUS_1};
  point_t other = *point;
  if (!lift(&other)) return false;
  if (!equal_points(&other, point)) negate(&other.y);
  return equal_points(&other, point) && multiply(&other, point, &order_plus_1, 1) && equal_points(&other, point);
}

bool decrypt(const point_t *private_key) {
  point_t u, expected;
  size_t size;
  uint32_t seed[SEED_WORDS];
  receive_point(&u);
  receive(seed, SEED_WORDS);
  if (!receive_bytes(message, &size, MESSAGE_BYTES) || !received_all() || !is_in_subgroup(&u)) return false;

  scalar_t r;
  mask_seed(seed, private_key, &u);
  mask_message(seed, size);
  derive_scalar(&r, seed, size);
  if (!multiply(&expected, &generator, &r, 1) || !equal_points(&expected, &u)) return false;
  send_bytes(message, size);
  return true;
}
