/* A radio link: frames with a CRC-32 pass a rate-1/2 convolutional code, an interleaver and a noisy channel.
 *
 * Phases: the transmitter and channel, the Viterbi decoder's add-compare-select over 64 states, and its
 * trace back.
 * Check: the channel flips bits, yet every frame arrives intact, with a valid CRC.
 */
#include "support.h"

enum {
    FRAMES = SIZED(4, 1),
    PAYLOAD = SIZED(2010, 474),
    CRC_BITS = 32,
    MEMORY = 6,
    STATES = 1 << MEMORY,
    BITS = PAYLOAD + CRC_BITS + MEMORY,
    SYMBOLS = 2 * BITS,
    INTERLEAVER_ROWS = 64,
    AMPLITUDE = 32
};

static uint8_t sent[FRAMES][BITS], received[BITS], decisions[BITS][STATES];
static int8_t air[FRAMES][SYMBOLS];

/* The two bits that the encoder sends for its last seven inputs. 0x6996 lists the parities of 0 to 15. */
#define PARITY(byte) (0x6996 >> (((byte) ^ (byte) >> 4) & 15) & 1)
#define CODE_BITS(history) (PARITY((history) & 0171) | PARITY((history) & 0133) << 1)

static uint32_t crc(const uint8_t *bits, int count) {
    uint32_t remainder = UINT32_MAX;
    for (int i = 0; i < count; i++)
        remainder = remainder >> 1 ^ ((remainder ^ bits[i]) & 1 ? 0xedb88320 : 0);
    return remainder;
}

static int interleave(int symbol) {
    return symbol % INTERLEAVER_ROWS * (SYMBOLS / INTERLEAVER_ROWS) + symbol / INTERLEAVER_ROWS;
}

/* The frame ends in zeros, which bring the encoder back to state 0. Returns the symbols that noise flipped.
 */
static int transmit(uint8_t *bits, int8_t *symbols) {
    for (int i = 0; i < PAYLOAD; i++)
        bits[i] = random_below(2);
    uint32_t remainder = crc(bits, PAYLOAD);
    for (int i = 0; i < CRC_BITS; i++)
        bits[PAYLOAD + i] = remainder >> i & 1;
    int flipped = 0;
    for (int i = 0, history = 0; i < BITS; i++) {
        history = (history << 1 | bits[i]) & (2 * STATES - 1);
        for (int output = 0; output < 2; output++) {
            int bit = CODE_BITS(history) >> output & 1, level = bit ? AMPLITUDE : -AMPLITUDE;
            for (int source = 0; source < 4; source++)
                level += random_below(31) - 15;
            symbols[interleave(2 * i + output)] = level;
            flipped += (level > 0) != bit;
        }
    }
    return flipped;
}

/* Keeps the better of the two paths into a state. Written out for each, so its code bits are constants. */
#define ADD_COMPARE_SELECT(state) \
    { \
        int from_low = scores[(state) / 2] + agreement[CODE_BITS(state)]; \
        int from_high = scores[(state + STATES) / 2] + agreement[CODE_BITS(state + STATES)]; \
        decision[state] = from_high > from_low; \
        next[state] = MAX(from_low, from_high); \
    }

static void extend_paths(const int *scores, int *next, const int *agreement, uint8_t *decision) {
    REPEAT_64(ADD_COMPARE_SELECT, 0)
}

static void search_trellis(const int8_t *symbols) {
    int scores[2][STATES] = {{100 * AMPLITUDE}};
    for (int i = 0; i < BITS; i++) {
        int first = symbols[interleave(2 * i)], second = symbols[interleave(2 * i + 1)];
        int agreement[4] = {-first - second, first - second, second - first, first + second};
        extend_paths(scores[i % 2], scores[(i + 1) % 2], agreement, decisions[i]);
    }
    add_to_checksum(scores[BITS % 2][0]);
}

static void trace_back(void) {
    for (int i = BITS - 1, state = 0; i >= 0; i--) {
        received[i] = state & 1;
        state = (state + decisions[i][state] * STATES) / 2;
    }
}

int main(void) {
    for (int frame = 0; frame < FRAMES; frame++)
        check(transmit(sent[frame], air[frame]) > 0);
    for (int frame = 0; frame < FRAMES; frame++) {
        search_trellis(air[frame]);
        trace_back();
        check(crc(received, PAYLOAD + CRC_BITS) == 0);
        for (int i = 0; i < BITS; i++)
            check(received[i] == sent[frame][i]);
    }
    return finish();
}
