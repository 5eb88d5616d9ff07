/* Finds a 256-bit prime and agrees on a Diffie-Hellman secret modulo it, with Montgomery multiplication.
 *
 * Phases: trial division of the candidates by small primes, Fermat tests of those that remain, and the
 * key exchange.
 * Check: both sides arrive at the same secret, and the prime passes Fermat's test to a further base.
 */
#include <string.h>

#include "support.h"

enum {
    LIMBS = SIZED(8, 2),
    LIMB_BITS = 32,
    BITS = LIMBS * LIMB_BITS,
    SIEVE_LIMIT = SIZED(30000, 2000),
    CANDIDATES = SIZED(192, 96)
};

typedef struct {
    uint32_t limbs[LIMBS]; /* least significant first */
} Number;

typedef struct {
    Number value;
    Number one; /* 2^BITS modulo value, which stands for 1 in Montgomery form */
    uint32_t negative_inverse;
} Modulus;

static uint32_t small_primes[SIEVE_LIMIT / 2];
static int small_prime_count;

static void sieve(void) {
    static bool composite[SIEVE_LIMIT];
    for (int n = 3; n < SIEVE_LIMIT; n += 2) {
        if (composite[n])
            continue;
        small_primes[small_prime_count++] = n;
        for (int multiple = n * n; multiple < SIEVE_LIMIT; multiple += 2 * n)
            composite[multiple] = true;
    }
}

static bool has_small_factor(const Number *number) {
    for (int i = 0; i < small_prime_count; i++) {
        uint64_t remainder = 0;
        for (int limb = LIMBS - 1; limb >= 0; limb--)
            remainder = (remainder << LIMB_BITS | number->limbs[limb]) % small_primes[i];
        if (remainder == 0)
            return true;
    }
    return false;
}

/* Returns the borrow. */
static bool subtract(Number *difference, const uint32_t *left, const Number *right) {
    uint64_t borrow = 0;
    for (int limb = 0; limb < LIMBS; limb++) {
        uint64_t wide = (uint64_t)left[limb] - right->limbs[limb] - borrow;
        difference->limbs[limb] = (uint32_t)wide;
        borrow = wide >> 63;
    }
    return borrow;
}

/* The value must be odd and have its top bit set. */
static Modulus make_modulus(Number value) {
    Modulus modulus = {.value = value};
    subtract(&modulus.one, modulus.one.limbs, &value);
    uint32_t inverse = 1;
    for (int correct_bits = 1; correct_bits < LIMB_BITS; correct_bits *= 2)
        inverse *= 2 - value.limbs[0] * inverse;
    modulus.negative_inverse = -inverse;
    return modulus;
}

/* Adds factor times number to LIMBS limbs of the sum, and returns the carry. */
static uint64_t multiply_add(uint32_t *sum, uint64_t factor, const Number *number) {
    uint64_t carry = 0;
    for (int limb = 0; limb < LIMBS; limb++) {
        carry += sum[limb] + factor * number->limbs[limb];
        sum[limb] = (uint32_t)carry;
        carry >>= LIMB_BITS;
    }
    return carry;
}

static void multiply(Number *product, const Number *factor, const Modulus *modulus) {
    uint32_t sum[2 * LIMBS] = {0};
    uint64_t carry = 0;
    for (int limb = 0; limb < LIMBS; limb++) {
        carry += multiply_add(sum + limb, product->limbs[limb], factor);
        carry += multiply_add(sum + limb, sum[limb] * modulus->negative_inverse, &modulus->value);
        sum[limb + LIMBS] = (uint32_t)carry;
        carry >>= LIMB_BITS;
    }
    if (subtract(product, sum + LIMBS, &modulus->value) && !carry)
        memcpy(product, sum + LIMBS, sizeof *product);
}

static Number power(Number base, Number exponent, const Modulus *modulus) {
    Number result = modulus->one;
    for (int bit = BITS - 1; bit >= 0; bit--) {
        multiply(&result, &result, modulus);
        if (exponent.limbs[bit / LIMB_BITS] >> bit % LIMB_BITS & 1)
            multiply(&result, &base, modulus);
    }
    return result;
}

static bool equal(Number left, Number right) {
    return memcmp(&left, &right, sizeof left) == 0;
}

/* Below every modulus, as its top bit is clear. */
static Number random_number(void) {
    Number number;
    for (int limb = 0; limb < LIMBS; limb++)
        number.limbs[limb] = random_word();
    number.limbs[LIMBS - 1] >>= 1;
    return number;
}

static bool passes_fermat_test(const Modulus *modulus) {
    Number base = random_number();
    return equal(power(base, modulus->value, modulus), base);
}

int main(void) {
    static Number survivors[CANDIDATES];
    int count = 0;
    sieve();
    for (int i = 0; i < CANDIDATES; i++) {
        survivors[count] = random_number();
        survivors[count].limbs[0] |= 1;
        survivors[count].limbs[LIMBS - 1] |= 1u << (LIMB_BITS - 1);
        count += !has_small_factor(&survivors[count]);
    }

    Modulus prime = make_modulus(survivors[0]);
    for (int i = 1; i < count && !passes_fermat_test(&prime); i++)
        prime = make_modulus(survivors[i]);
    check(passes_fermat_test(&prime));

    Number generator = random_number(), left_key = random_number(), right_key = random_number();
    Number secret = power(power(generator, left_key, &prime), right_key, &prime);
    check(equal(secret, power(power(generator, right_key, &prime), left_key, &prime)));
    add_to_checksum(secret.limbs[0]);
    return finish();
}
