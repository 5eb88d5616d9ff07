/* Hashes a 64 KB file with SHA-1, SHA-256 and SHA-512 (FIPS 180-4), every round written out as fast
 * libraries do: long runs of arithmetic with no branches.
 *
 * Phases: each hash over the whole file, then all three on each of its short records in turn.
 * Check: the known digests of "abc" and of a message of many blocks.
 */
#include <string.h>

#include "support.h"

enum { LENGTH = SIZED(64 * 1024, 1000), RECORD = 40, RECORDS = SIZED(128, 2), LONGEST_BLOCK = 128 };

/* Fractions of the cube and square roots of the first primes. SHA-256 takes their high halves. */
static const uint64_t round_constants[80] = {
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc, 0x3956c25bf348b538,
    0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118, 0xd807aa98a3030242, 0x12835b0145706fbe,
    0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2, 0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235,
    0xc19bf174cf692694, 0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5, 0x983e5152ee66dfab,
    0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4, 0xc6e00bf33da88fc2, 0xd5a79147930aa725,
    0x06ca6351e003826f, 0x142929670a0e6e70, 0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed,
    0x53380d139d95b3df, 0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30, 0xd192e819d6ef5218,
    0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8, 0x19a4c116b8d2d0c8, 0x1e376c085141ab53,
    0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8, 0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373,
    0x682e6ff3d6b2b8a3, 0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b, 0xca273eceea26619c,
    0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178, 0x06f067aa72176fba, 0x0a637dc5a2c898a6,
    0x113f9804bef90dae, 0x1b710b35131c471b, 0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc,
    0x431d67c49c100d4c, 0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817};
static const uint64_t initial_state[8] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                          0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                          0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

static uint8_t file[LENGTH];

static inline uint64_t big_endian(const uint8_t *bytes, int count) {
    uint64_t word = 0;
    for (int i = 0; i < count; i++)
        word = word << 8 | bytes[i];
    return word;
}

#define ROTATE(x, bits) ((x) >> (bits) | (x) << (8 * sizeof(x) - (bits)))
#define CHOOSE(x, y, z) ((z) ^ ((x) & ((y) ^ (z))))
#define MAJORITY(x, y, z) (((x) & (y)) | ((z) & ((x) | (y))))
#define BIG_SIGMA(x, a, b, c) (ROTATE(x, a) ^ ROTATE(x, b) ^ ROTATE(x, c))
#define SMALL_SIGMA(x, a, b, c) (ROTATE(x, a) ^ ROTATE(x, b) ^ (x) >> (c))
#ifdef SMALL_INPUT /* Written out, the rounds take a second to compile. */
#define ROUNDS_64(F) for (unsigned t = 0; t < 64; t++) { F(t) }
#define ROUNDS_80(F) for (unsigned t = 0; t < 80; t++) { F(t) }
#else
#define ROUNDS_64(F) REPEAT_64(F, 0)
#define ROUNDS_80(F) REPEAT_64(F, 0) REPEAT_16(F, 4)
#endif

/* The last 16 words of the message schedule, and the working variables, whose names rotate with round t. */
#define W(t) schedule[((t) + 16) % 16]
#define V(name, t) working[((name) + 80 - (t)) % COUNT(working)]
enum { A, B, C, D, E, F, G, H };

#define SHA1_ROUND(t) \
    if ((t) >= 16) \
        W(t) = ROTATE(W(t - 3) ^ W(t - 8) ^ W(t - 14) ^ W(t), 31); \
    V(E, t) += ROTATE(V(A, t), 27) + W(t) + sha1_mix(t, V(B, t), V(C, t), V(D, t)); \
    V(B, t) = ROTATE(V(B, t), 2);

#define SHA2_ROUND(t, constant, sigma0, sigma1, sum0, sum1) \
    if ((t) >= 16) \
        W(t) += sigma0(W(t - 15)) + W(t - 7) + sigma1(W(t - 2)); \
    V(H, t) += sum1(V(E, t)) + CHOOSE(V(E, t), V(F, t), V(G, t)) + (constant) + W(t); \
    V(D, t) += V(H, t); \
    V(H, t) += sum0(V(A, t)) + MAJORITY(V(A, t), V(B, t), V(C, t));

#define SIGMA0_256(x) SMALL_SIGMA(x, 7, 18, 3)
#define SIGMA1_256(x) SMALL_SIGMA(x, 17, 19, 10)
#define SUM0_256(x) BIG_SIGMA(x, 2, 13, 22)
#define SUM1_256(x) BIG_SIGMA(x, 6, 11, 25)
#define SHA256_ROUND(t) \
    SHA2_ROUND(t, (uint32_t)(round_constants[t] >> 32), SIGMA0_256, SIGMA1_256, SUM0_256, SUM1_256)

#define SIGMA0_512(x) SMALL_SIGMA(x, 1, 8, 7)
#define SIGMA1_512(x) SMALL_SIGMA(x, 19, 61, 6)
#define SUM0_512(x) BIG_SIGMA(x, 28, 34, 39)
#define SUM1_512(x) BIG_SIGMA(x, 14, 18, 41)
#define SHA512_ROUND(t) SHA2_ROUND(t, round_constants[t], SIGMA0_512, SIGMA1_512, SUM0_512, SUM1_512)

static inline uint32_t sha1_mix(int round, uint32_t b, uint32_t c, uint32_t d) {
    if (round < 20)
        return CHOOSE(b, c, d) + 0x5a827999;
    if (round < 40)
        return (b ^ c ^ d) + 0x6ed9eba1;
    if (round < 60)
        return MAJORITY(b, c, d) + 0x8f1bbcdc;
    return (b ^ c ^ d) + 0xca62c1d6;
}

#define DEFINE_COMPRESSION(name, Word, variables, rounds) \
    static void name(uint64_t *state, const uint8_t *block) { \
        Word schedule[16], working[variables]; \
        for (int i = 0; i < 16; i++) \
            schedule[i] = (Word)big_endian(block + i * sizeof(Word), sizeof(Word)); \
        for (int i = 0; i < variables; i++) \
            working[i] = (Word)state[i]; \
        rounds; \
        for (int i = 0; i < variables; i++) \
            state[i] = (Word)(state[i] + working[i]); \
    }

DEFINE_COMPRESSION(compress_sha1, uint32_t, 5, ROUNDS_80(SHA1_ROUND))
DEFINE_COMPRESSION(compress_sha256, uint32_t, 8, ROUNDS_64(SHA256_ROUND))
DEFINE_COMPRESSION(compress_sha512, uint64_t, 8, ROUNDS_80(SHA512_ROUND))

typedef struct {
    void (*compress)(uint64_t *state, const uint8_t *block);
    int block_bytes;
    const uint64_t *initial_state;
    int initial_shift;
    uint64_t abc, thousand_a; /* the first word of the digests of "abc" and of 1,000 times "a" */
} Hash;

static const uint64_t sha1_initial_state[8] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
static const Hash hashes[] = {
    {compress_sha1, 64, sha1_initial_state, 0, 0xa9993e36, 0x291e9a6c},
    {compress_sha256, 64, initial_state, 32, 0xba7816bf, 0x41edece4},
    {compress_sha512, 128, initial_state, 0, 0xddaf35a193617aba, 0x67ba5535a46e3f86},
};

/* The first word of the digest. */
static uint64_t digest(const Hash *hash, const uint8_t *message, int length) {
    uint64_t state[8];
    for (int i = 0; i < 8; i++)
        state[i] = hash->initial_state[i] >> hash->initial_shift;
    int block = hash->block_bytes, rest = length % block;
    for (int at = 0; at < length - rest; at += block)
        hash->compress(state, message + at);

    uint8_t tail[2 * LONGEST_BLOCK] = {0};
    memcpy(tail, message + length - rest, rest);
    tail[rest] = 0x80;
    int padded = rest < block - block / 8 ? block : 2 * block;
    for (int i = 0; i < 8; i++)
        tail[padded - 1 - i] = (uint8_t)((uint64_t)length * 8 >> 8 * i);
    for (int at = 0; at < padded; at += block)
        hash->compress(state, tail + at);
    return state[0];
}

int main(void) {
    memset(file, 'a', 1000);
    for (int i = 0; i < COUNT(hashes); i++) {
        check(digest(&hashes[i], (const uint8_t *)"abc", 3) == hashes[i].abc);
        check(digest(&hashes[i], file, 1000) == hashes[i].thousand_a);
    }
    for (int i = 0; i < LENGTH; i++)
        file[i] = random_below(256);
    for (int i = 0; i < COUNT(hashes); i++)
        add_to_checksum(digest(&hashes[i], file, LENGTH));
    for (int record = 0; record < RECORDS; record++)
        for (int i = 0; i < COUNT(hashes); i++)
            add_to_checksum(digest(&hashes[i], file + record * RECORD, RECORD));
    return finish();
}
