/* Removes noise from a recording of a few tones, with radix-2 Fourier transforms of 16,384 points.
 *
 * Phases: bit reversal and butterflies at growing strides, forward and back; between them, the magnitude
 * of each bin and a gate that clears the weak ones.
 * Check: the spectrum has the signal's energy (Parseval), and the output is close to the clean tones.
 */
#include <math.h>

#include "support.h"

enum { POINTS = SIZED(1 << 14, 1 << 10), TONES = 3 };

typedef struct {
    double real, imaginary;
} Complex;

static const int tone_bins[TONES] = {440, 1209, 5003};
static Complex samples[POINTS], roots[POINTS];
static double clean[POINTS];

static Complex times(Complex a, Complex b) {
    return (Complex){a.real * b.real - a.imaginary * b.imaginary,
                     a.real * b.imaginary + a.imaginary * b.real};
}

static double energy(Complex value) {
    return value.real * value.real + value.imaginary * value.imaginary;
}

static void make_roots(void) {
    roots[0] = (Complex){1, 0};
    for (int known = 1; known < POINTS; known *= 2) {
        double angle = -2 * acos(-1) * known / POINTS;
        Complex turn = {cos(angle), sin(angle)};
        for (int i = 0; i < known; i++)
            roots[known + i] = times(roots[i], turn);
    }
}

static void reverse_bits(void) {
    for (int i = 1, reversed = 0; i < POINTS; i++) {
        int bit = POINTS / 2;
        for (; reversed & bit; bit /= 2)
            reversed ^= bit;
        reversed |= bit;
        if (i < reversed) {
            Complex held = samples[i];
            samples[i] = samples[reversed];
            samples[reversed] = held;
        }
    }
}

static void transform(void) {
    reverse_bits();
    for (int half = 1, stride = POINTS / 2; half < POINTS; half *= 2, stride /= 2)
        for (Complex *group = samples; group < samples + POINTS; group += 2 * half)
            for (int k = 0; k < half; k++) {
                Complex even = group[k], odd = times(group[k + half], roots[k * stride]);
                group[k] = (Complex){even.real + odd.real, even.imaginary + odd.imaginary};
                group[k + half] = (Complex){even.real - odd.real, even.imaginary - odd.imaginary};
            }
}

/* Also conjugates and scales, so that the next transform is the inverse. Returns the bins kept. */
static int gate(double threshold) {
    int kept = 0;
    for (int bin = 0; bin < POINTS; bin++) {
        double magnitude = sqrt(energy(samples[bin]));
        double gain = magnitude > threshold ? 1.0 / POINTS : 0;
        samples[bin] = (Complex){gain * samples[bin].real, -gain * samples[bin].imaginary};
        kept += gain > 0;
    }
    return kept;
}

static double total_energy(void) {
    double total = 0;
    for (int i = 0; i < POINTS; i++)
        total += energy(samples[i]);
    return total;
}

int main(void) {
    make_roots();
    for (int i = 0; i < POINTS; i++) {
        for (int tone = 0; tone < TONES; tone++)
            clean[i] += roots[i * tone_bins[tone] % POINTS].real;
        samples[i].real = clean[i] + random_real();
    }
    double signal_energy = total_energy();
    transform();
    check(fabs(total_energy() / POINTS / signal_energy - 1) < 1e-9);
    check(gate(POINTS / 8) == 2 * TONES);
    transform();
    for (int i = 0; i < POINTS; i++)
        check(fabs(samples[i].real - clean[i]) < SIZED(0.1, 0.3));
    add_to_checksum(lround(total_energy()));
    return finish();
}
