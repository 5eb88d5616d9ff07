/* AES-128 (FIPS 197) over a 16 KB message.
 *
 * Phases: chained encryption with round tables, decryption byte by byte as the standard describes it,
 * and counter mode, whose blocks are independent.
 * Check: the standard's example block, and the round trip of both modes.
 */
#include <string.h>

#include "support.h"

enum { ROUNDS = 10, BLOCKS = SIZED(1024, 48) };

typedef union {
    uint32_t columns[4]; /* row 0 in the low byte */
    uint8_t bytes[16];
} Block;

static uint8_t substitute[256], unsubstitute[256];
static uint32_t round_tables[4][256];
static Block round_keys[ROUNDS + 1], message[BLOCKS], cipher[BLOCKS];

static uint8_t twice(uint8_t byte) {
    return (uint8_t)(byte << 1 ^ (byte >> 7) * 0x1b);
}

static uint32_t rotate_left(uint32_t word, int bits) {
    return word << bits | word >> (-bits & 31);
}

static void make_tables(void) {
    uint8_t powers_of_three[255] = {1};
    for (int i = 1; i < 255; i++)
        powers_of_three[i] = powers_of_three[i - 1] ^ twice(powers_of_three[i - 1]);
    substitute[0] = 0x63;
    for (int i = 0; i < 255; i++) {
        unsigned inverse = powers_of_three[(255 - i) % 255];
        unsigned spread = inverse ^ inverse << 1 ^ inverse << 2 ^ inverse << 3 ^ inverse << 4;
        substitute[powers_of_three[i]] = (uint8_t)(spread ^ spread >> 8 ^ 0x63);
    }
    for (int byte = 0; byte < 256; byte++) {
        uint32_t once = substitute[byte], doubled = twice(once);
        unsubstitute[once] = byte;
        for (int row = 0; row < 4; row++)
            round_tables[row][byte] =
                rotate_left(doubled | once << 8 | once << 16 | (doubled ^ once) << 24, 8 * row);
    }
}

static void expand_key(Block key) {
    round_keys[0] = key;
    uint8_t round_constant = 1;
    for (int round = 1; round <= ROUNDS; round++, round_constant = twice(round_constant)) {
        const Block *previous = &round_keys[round - 1];
        uint32_t word = round_constant;
        for (int row = 0; row < 4; row++)
            word ^= (uint32_t)substitute[previous->bytes[12 + (row + 1) % 4]] << 8 * row;
        for (int column = 0; column < 4; column++)
            round_keys[round].columns[column] = word ^= previous->columns[column];
    }
}

static Block exclusive_or(Block left, Block right) {
    for (int column = 0; column < 4; column++)
        left.columns[column] ^= right.columns[column];
    return left;
}

/* Substitutes, shifts and mixes a column in four lookups. The rounds are written out, as in fast libraries.
 */
#define LOOK_UP(column, row) round_tables[row][block.columns[(column + row) % 4] >> 8 * row & 255]
#define COLUMN(round, c) \
    round_keys[round].columns[c] ^ LOOK_UP(c, 0) ^ LOOK_UP(c, 1) ^ LOOK_UP(c, 2) ^ LOOK_UP(c, 3)
#define ROUND(n) \
    block = (Block) { \
        { \
            COLUMN(n, 0), COLUMN(n, 1), COLUMN(n, 2), COLUMN(n, 3) \
        } \
    }

static Block encrypt_block(Block block) {
    block = exclusive_or(block, round_keys[0]);
    ROUND(1);
    ROUND(2);
    ROUND(3);
    ROUND(4);
    ROUND(5);
    ROUND(6);
    ROUND(7);
    ROUND(8);
    ROUND(9);
    Block last = round_keys[ROUNDS];
    for (int i = 0; i < 16; i++)
        last.bytes[i] ^= substitute[block.bytes[5 * i % 16]];
    return last;
}

static void unmix_column(uint8_t *column) {
    uint8_t even = twice(twice(column[0] ^ column[2])), odd = twice(twice(column[1] ^ column[3]));
    uint8_t in[4] = {column[0] ^ even, column[1] ^ odd, column[2] ^ even, column[3] ^ odd};
    uint8_t all = in[0] ^ in[1] ^ in[2] ^ in[3];
    for (int row = 0; row < 4; row++)
        column[row] = in[row] ^ all ^ twice(in[row] ^ in[(row + 1) % 4]);
}

static Block decrypt_block(Block block) {
    block = exclusive_or(block, round_keys[ROUNDS]);
    for (int round = ROUNDS - 1; round >= 0; round--) {
        Block shifted;
        for (int i = 0; i < 16; i++)
            shifted.bytes[5 * i % 16] = unsubstitute[block.bytes[i]];
        block = exclusive_or(shifted, round_keys[round]);
        for (int column = 0; round > 0 && column < 4; column++)
            unmix_column(&block.bytes[4 * column]);
    }
    return block;
}

static bool equal(Block left, Block right) {
    return memcmp(&left, &right, sizeof left) == 0;
}

static Block key_stream(uint32_t counter) {
    return encrypt_block((Block){{counter, 0, 0, 0}});
}

int main(void) {
    make_tables();
    expand_key((Block){{0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c}});
    Block example = encrypt_block((Block){{0x33221100, 0x77665544, 0xbbaa9988, 0xffeeddcc}});
    check(equal(example, (Block){{0xd8e0c469, 0x30047b6a, 0x80b7cdd8, 0x5ac5b470}}));
    for (int i = 0; i < BLOCKS; i++)
        for (int column = 0; column < 4; column++)
            message[i].columns[column] = random_word();

    for (int i = 1; i < BLOCKS; i++)
        cipher[i] = encrypt_block(exclusive_or(message[i], cipher[i - 1]));
    add_to_checksum(cipher[BLOCKS - 1].columns[0]);
    for (int i = 1; i < BLOCKS; i++)
        check(equal(exclusive_or(decrypt_block(cipher[i]), cipher[i - 1]), message[i]));

    for (int i = 0; i < BLOCKS; i++)
        cipher[i] = exclusive_or(message[i], key_stream(i));
    add_to_checksum(cipher[BLOCKS - 1].columns[0]);
    for (int i = 0; i < BLOCKS; i++)
        check(equal(exclusive_or(cipher[i], key_stream(i)), message[i]));
    return finish();
}
