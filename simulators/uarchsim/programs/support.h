/* What every built-in program shares: repeatable random input, and the check of its result. */
#ifndef UARCHSIM_SUPPORT_H
#define UARCHSIM_SUPPORT_H

#include <stdbool.h>
#include <stdint.h>
#include <unistd.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

/* -DSMALL_INPUT makes a program about a twentieth as long, for searches of many compiler settings. */
#ifdef SMALL_INPUT
#define SIZED(full, small) small
#define IF_FULL(...)
#else
#define SIZED(full, small) full
#define IF_FULL(...) __VA_ARGS__
#endif

/* REPEAT_16(F, n) is F(16n) ... F(16n + 15): for code that a generator would have written out. */
#define REPEAT_4(F, n) F(4 * (n)) F(4 * (n) + 1) F(4 * (n) + 2) F(4 * (n) + 3)
#define REPEAT_16(F, n) \
    REPEAT_4(F, 4 * (n)) \
    REPEAT_4(F, 4 * (n) + 1) \
    REPEAT_4(F, 4 * (n) + 2) \
    REPEAT_4(F, 4 * (n) + 3)
#define REPEAT_64(F, n) \
    REPEAT_16(F, 4 * (n)) \
    REPEAT_16(F, 4 * (n) + 1) \
    REPEAT_16(F, 4 * (n) + 2) \
    REPEAT_16(F, 4 * (n) + 3)

static uint64_t random_state = 1;
static uint32_t checksum;
static bool check_failed;

/* The high half of a linear congruential generator, with the constants of Knuth's MMIX. Call it once
 * in an expression: C leaves the order of two calls to the compiler. */
static inline uint32_t random_word(void) {
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(random_state >> 32);
}

static inline int random_below(int limit) {
    return (int)((uint64_t)random_word() * (uint64_t)limit >> 32);
}

/* Uniform in [-1, 1). */
static inline double random_real(void) {
    return random_word() / 2147483648.0 - 1;
}

/* Lower-case words and spaces. As in prose, a few words and letters are common and most are rare. */
static inline void random_text(uint8_t *text, int length, int vocabulary) {
    static const char letters[] = "eeettaaooiinnsrhldcumfpgwybvkxjq";
    for (int at = 0; at < length;) {
        uint64_t word = (uint64_t)(1 + random_below(1 + random_below(vocabulary))) * 0x9e3779b97f4a7c15u;
        for (int left = 2 + (int)(word >> 61); left > 0 && at < length; left--, word <<= 5)
            text[at++] = (uint8_t)letters[word >> 56 & 31];
        if (at < length)
            text[at++] = ' ';
    }
}

static inline void check(bool holds) {
    if (!holds)
        check_failed = true;
}

static inline void add_to_checksum(uint64_t value) {
    checksum = (checksum ^ (uint32_t)(value ^ value >> 32)) * 16777619u + 1;
}

/* Prints the checksum and the verdict, and gives main its exit status. printf would add more code than
 * the smallest programs have. */
static inline int finish(void) {
    char line[] = "00000000 pass\n";
    for (int digit = 0; digit < 8; digit++)
        line[digit] = "0123456789abcdef"[checksum >> (28 - 4 * digit) & 15];
    for (int letter = 0; check_failed && letter < 4; letter++)
        line[9 + letter] = "FAIL"[letter];
    return write(STDOUT_FILENO, line, sizeof line - 1) < 0 || check_failed;
}

#endif
