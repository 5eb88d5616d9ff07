/* A telephone channel: adaptive differential coding of speech at four bits a sample.
 *
 * Phases, for each talk spurt: a low-pass filter, encoding, and decoding. Each sample depends on the
 * one before, through branches that are hard to predict.
 * Check: the decoder ends in the encoder's state, and the noise is at least 17 dB below the signal.
 */
#include "support.h"

enum { SPURTS = SIZED(3, 1), SAMPLES = SIZED(12000, 2000), TAPS = 12, STEPS = 80, SIGN = 8 };

typedef struct {
    int predicted, step_index;
} Coder;

static const int16_t taps[TAPS] = {2, 7, 16, 27, 36, 40, 40, 36, 27, 16, 7, 2};
static int16_t microphone[SAMPLES + TAPS], speech[SAMPLES];
static uint8_t codes[SAMPLES / 2];
static int step_sizes[STEPS];

/* A resonance struck at the voice's pitch, plus breath. */
static void speak(int pitch_period) {
    int position = 0, velocity = 0;
    for (int i = 0, until_pulse = 0; i < COUNT(microphone); i++) {
        if (until_pulse-- == 0) {
            velocity += 1500;
            until_pulse = pitch_period;
        }
        velocity += random_below(256) - 128 - (position >> 4) - (velocity >> 4);
        position += velocity;
        microphone[i] = position;
    }
}

static void low_pass(void) {
    for (int i = 0; i < SAMPLES; i++) {
        int sum = 0;
        for (int tap = 0; tap < TAPS; tap++)
            sum += taps[tap] * microphone[i + tap];
        speech[i] = sum >> 8;
    }
}

static int decode_sample(Coder *coder, int code) {
    static const int8_t adaptation[SIGN] = {-1, -1, -1, -1, 2, 4, 6, 8};
    int change = (2 * (code & (SIGN - 1)) + 1) * step_sizes[coder->step_index] >> 3;
    int predicted = code & SIGN ? coder->predicted - change : coder->predicted + change;
    int step_index = coder->step_index + adaptation[code & (SIGN - 1)];
    coder->step_index = CLAMP(step_index, 0, STEPS - 1);
    return coder->predicted = CLAMP(predicted, INT16_MIN, INT16_MAX);
}

static int encode_sample(Coder *coder, int sample) {
    int difference = sample - coder->predicted, code = 0;
    if (difference < 0) {
        code = SIGN;
        difference = -difference;
    }
    for (int bit = SIGN / 2, step = step_sizes[coder->step_index]; bit; bit /= 2, step /= 2)
        if (difference >= step) {
            code |= bit;
            difference -= step;
        }
    decode_sample(coder, code);
    return code;
}

static void encode(Coder *coder) {
    for (int i = 0; i < SAMPLES; i += 2) {
        int first = encode_sample(coder, speech[i]);
        codes[i / 2] = first | encode_sample(coder, speech[i + 1]) << 4;
    }
}

static void decode_and_compare(Coder *coder) {
    int64_t signal = 0, noise = 0;
    for (int i = 0; i < SAMPLES; i++) {
        int64_t error = decode_sample(coder, codes[i / 2] >> i % 2 * 4 & 15) - speech[i];
        signal += speech[i] * speech[i];
        noise += error * error;
    }
    check(signal > 50 * noise);
    add_to_checksum(noise);
}

int main(void) {
    static Coder encoder, decoder;
    for (int i = 0, step = 7; i < STEPS; i++, step += 1 + step / 11)
        step_sizes[i] = step;
    for (int spurt = 0; spurt < SPURTS; spurt++) {
        speak(60 + 25 * spurt);
        low_pass();
        encode(&encoder);
        decode_and_compare(&decoder);
        check(encoder.predicted == decoder.predicted && encoder.step_index == decoder.step_index);
    }
    return finish();
}
