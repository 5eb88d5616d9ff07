/* Counts the set bits of a block of sensor words, five ways.
 *
 * Phases: one for each method, called through a pointer: clearing the lowest bit, shifting, a byte table,
 * recursion over nibbles, and parallel sums.
 * Check: all methods agree on every pass.
 */
#include "support.h"

enum { WORDS = SIZED(2048, 256), PASSES = SIZED(8, 2) };

static uint32_t words[WORDS];
static uint8_t bits_in_byte[256];

static int count_by_clearing(uint32_t word) {
    int bits = 0;
    for (; word; word &= word - 1)
        bits++;
    return bits;
}

static int count_by_shifting(uint32_t word) {
    int bits = 0;
    for (; word; word >>= 1)
        bits += word & 1;
    return bits;
}

static int count_by_table(uint32_t word) {
    return bits_in_byte[word & 255] + bits_in_byte[word >> 8 & 255] + bits_in_byte[word >> 16 & 255] +
           bits_in_byte[word >> 24];
}

static int count_by_recursion(uint32_t word, int width) {
    if (width == 4 || word == 0)
        return bits_in_byte[word];
    int half = width / 2;
    return count_by_recursion(word >> half, half) + count_by_recursion(word & ((1u << half) - 1), half);
}

static int count_by_halving(uint32_t word) {
    return count_by_recursion(word, 32);
}

static int count_in_parallel(uint32_t word) {
    word -= word >> 1 & 0x55555555;
    word = (word & 0x33333333) + (word >> 2 & 0x33333333);
    word = (word + (word >> 4)) & 0x0f0f0f0f;
    return (int)(word * 0x01010101 >> 24);
}

/* Volatile, so that the calls stay indirect at every optimization level. */
static int (*volatile const methods[])(uint32_t) = {count_by_clearing, count_by_table, count_by_shifting,
                                                    count_in_parallel, count_by_halving};

int main(void) {
    for (int byte = 1; byte < 256; byte++)
        bits_in_byte[byte] = bits_in_byte[byte / 2] + (byte & 1);
    for (int i = 0; i < WORDS; i++)
        words[i] = random_word();

    int totals[PASSES];
    for (int method = 0; method < COUNT(methods); method++)
        for (int pass = 0; pass < PASSES; pass++) {
            int total = 0;
            for (int i = 0; i < WORDS; i++)
                total += methods[method](words[i] >> pass);
            if (method == 0)
                totals[pass] = total;
            check(total == totals[pass]);
            add_to_checksum(total);
        }
    return finish();
}
