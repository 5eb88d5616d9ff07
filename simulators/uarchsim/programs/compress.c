/* Compresses a document with LZ77 and an adaptive binary arithmetic coder, then expands it.
 *
 * Phases: the search for matches along hash chains, arithmetic coding, decoding, and copying the matches.
 * Check: the document comes back unchanged, from less than half its size.
 */
#include <string.h>

#include "support.h"

enum {
    LENGTH = SIZED(32 * 1024, 1024),
    HASH_BITS = 14,
    MOST_PROBES = 8,
    SHORTEST_MATCH = 4,
    LONGEST_MATCH = 255,
    PROBABILITY_BITS = 12
};

/* A token is a length byte, then a literal if that is 0, or else two bytes of distance. Each has a model. */
enum { LENGTH_MODEL, LITERAL_MODEL, DISTANCE_LOW_MODEL, DISTANCE_HIGH_MODEL, MODELS };

typedef struct {
    uint8_t length, literal;
    uint16_t distance;
} Token;

typedef struct {
    uint32_t low, high, window;
    uint8_t *next_byte;
    int16_t bias[MODELS][256]; /* the probability of a one less a half, for each prefix of a byte */
} Coder;

static uint8_t text[LENGTH + LONGEST_MATCH], packed[2 * LENGTH], restored[LENGTH + LONGEST_MATCH];
static Token tokens[LENGTH], decoded[LENGTH];
static int newest[1 << HASH_BITS], older[LENGTH];

static void remember(int at) {
    uint32_t word = text[at] | text[at + 1] << 8 | text[at + 2] << 16 | (uint32_t)text[at + 3] << 24;
    int *head = &newest[word * 2654435761u >> (32 - HASH_BITS)];
    older[at] = *head;
    *head = at;
}

static Token longest_match(int at) {
    Token best = {0, text[at], 0};
    int limit = MIN(LONGEST_MATCH, LENGTH - at);
    for (int from = older[at], probes = 0; from > 0 && probes < MOST_PROBES; from = older[from], probes++) {
        int length = 0;
        while (length < limit && text[from + length] == text[at + length])
            length++;
        if (length >= SHORTEST_MATCH && length > best.length)
            best = (Token){length, 0, at - from};
    }
    return best;
}

static int find_tokens(void) {
    int count = 0;
    for (int at = 0, covered = 0; at < LENGTH; at++) {
        remember(at);
        if (at < covered)
            continue;
        tokens[count] = longest_match(at);
        covered = at + tokens[count++].length;
    }
    return count;
}

/* Writes the byte, or when decoding reads and returns one: both sides must narrow the range alike. */
static int code_byte(Coder *coder, int model, int byte, bool decoding) {
    const int half = 1 << (PROBABILITY_BITS - 1);
    int prefix = 1;
    for (int position = 7; position >= 0; position--) {
        int16_t *bias = &coder->bias[model][prefix];
        uint32_t split = coder->low + ((coder->high - coder->low) >> PROBABILITY_BITS) * (half + *bias);
        int bit = decoding ? coder->window <= split : byte >> position & 1;
        if (bit) {
            coder->high = split;
            *bias += (half - *bias) >> 5;
        } else {
            coder->low = split + 1;
            *bias -= (half + *bias) >> 5;
        }
        for (; coder->low >> 24 == coder->high >> 24;
             coder->low <<= 8, coder->high = coder->high << 8 | 255) {
            if (decoding)
                coder->window = coder->window << 8 | *coder->next_byte++;
            else
                *coder->next_byte++ = coder->low >> 24;
        }
        prefix = 2 * prefix + bit;
    }
    return prefix & 255;
}

static Token code_token(Coder *coder, Token token, bool decoding) {
    token.length = code_byte(coder, LENGTH_MODEL, token.length, decoding);
    if (token.length == 0) {
        token.literal = code_byte(coder, LITERAL_MODEL, token.literal, decoding);
    } else {
        int low = code_byte(coder, DISTANCE_LOW_MODEL, token.distance & 255, decoding);
        token.distance = low | code_byte(coder, DISTANCE_HIGH_MODEL, token.distance >> 8, decoding) << 8;
    }
    return token;
}

static int encode(int count) {
    Coder coder = {.high = UINT32_MAX, .next_byte = packed};
    for (int i = 0; i < count; i++)
        code_token(&coder, tokens[i], false);
    for (int shift = 24; shift >= 0; shift -= 8)
        *coder.next_byte++ = (uint8_t)(coder.low >> shift);
    return (int)(coder.next_byte - packed);
}

static void decode(int count) {
    Coder coder = {.high = UINT32_MAX, .next_byte = packed};
    for (int i = 0; i < 4; i++)
        coder.window = coder.window << 8 | *coder.next_byte++;
    for (int i = 0; i < count; i++)
        decoded[i] = code_token(&coder, (Token){0}, true);
}

static void expand(int count) {
    uint8_t *out = restored;
    for (const Token *token = decoded; token < decoded + count; token++) {
        if (token->length == 0)
            *out++ = token->literal;
        for (int i = 0; i < token->length; i++, out++)
            *out = out[-token->distance];
    }
}

int main(void) {
    random_text(text, LENGTH, 150);
    int count = find_tokens();
    int size = encode(count);
    decode(count);
    expand(count);
    check(size < LENGTH / 2);
    check(memcmp(text, restored, LENGTH) == 0);
    add_to_checksum(size);
    return finish();
}
