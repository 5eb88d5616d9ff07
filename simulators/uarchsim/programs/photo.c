/* A photo codec in the manner of JPEG: 8 x 8 cosine transforms, quantization, and run lengths in
 * exponential Golomb codes.
 *
 * Phases: transform and quantize, write the bits, read them, and reconstruct.
 * Check: the coefficients survive the bit stream exactly, and the picture comes back with little error.
 */
#include <math.h>
#include <stdlib.h>

#include "support.h"

enum {
    WIDTH = SIZED(256, 32),
    HEIGHT = SIZED(160, 32),
    SIDE = 8,
    AREA = SIDE * SIDE,
    BLOCKS = WIDTH * HEIGHT / AREA,
    FRACTION_BITS = 12
};

static uint8_t picture[HEIGHT][WIDTH], stream[WIDTH * HEIGHT];
static int16_t coefficients[BLOCKS][AREA], decoded[BLOCKS][AREA];
static int forward_basis[SIDE][SIDE], inverse_basis[SIDE][SIDE], zigzag[AREA], step[AREA];
static unsigned bit_position;

static void make_tables(void) {
    for (int frequency = 0; frequency < SIDE; frequency++)
        for (int x = 0; x < SIDE; x++) {
            double value =
                sqrt((frequency ? 2.0 : 1.0) / SIDE) * cos((2 * x + 1) * frequency * acos(-1) / (2 * SIDE));
            forward_basis[frequency][x] = inverse_basis[x][frequency] =
                (int)lround(value * (1 << FRACTION_BITS));
        }
    for (int diagonal = 0, rank = 0; diagonal < 2 * SIDE - 1; diagonal++)
        for (int i = MAX(0, diagonal - SIDE + 1); i <= MIN(diagonal, SIDE - 1); i++, rank++) {
            zigzag[rank] = diagonal % 2 ? i * SIDE + diagonal - i : (diagonal - i) * SIDE + i;
            step[rank] = 5 + diagonal;
        }
}

/* Transforms the rows and stores them as columns, so that two calls transform a block both ways. */
static void transform_rows(int basis[SIDE][SIDE], const int *in, int *out) {
    for (int row = 0; row < SIDE; row++)
        for (int k = 0; k < SIDE; k++) {
            int sum = 1 << (FRACTION_BITS - 1);
            for (int x = 0; x < SIDE; x++)
                sum += basis[k][x] * in[row * SIDE + x];
            out[k * SIDE + row] = sum >> FRACTION_BITS;
        }
}

static uint8_t *pixel(unsigned block, unsigned i) {
    return &picture[block / (WIDTH / SIDE) * SIDE + i / SIDE][block % (WIDTH / SIDE) * SIDE + i % SIDE];
}

static void analyse(int block) {
    int values[AREA], half_done[AREA];
    for (int i = 0; i < AREA; i++)
        values[i] = *pixel(block, i) - 128;
    transform_rows(forward_basis, values, half_done);
    transform_rows(forward_basis, half_done, values);
    for (int rank = 0; rank < AREA; rank++) {
        int value = values[zigzag[rank]];
        coefficients[block][rank] = (value + (value < 0 ? -step[rank] : step[rank]) / 2) / step[rank];
    }
}

/* Returns the block's squared error. */
static int reconstruct(int block) {
    int values[AREA], half_done[AREA], error = 0;
    for (int rank = 0; rank < AREA; rank++)
        values[zigzag[rank]] = decoded[block][rank] * step[rank];
    transform_rows(inverse_basis, values, half_done);
    transform_rows(inverse_basis, half_done, values);
    for (int i = 0; i < AREA; i++) {
        int difference = values[i] + 128 - *pixel(block, i);
        error += difference * difference;
    }
    return error;
}

static void put_number(unsigned number) {
    int digits = 0;
    while ((number + 1) >> (digits + 1))
        digits++;
    for (bit_position += digits; digits >= 0; digits--, bit_position++)
        stream[bit_position / 8] |= ((number + 1) >> digits & 1) << bit_position % 8;
}

static unsigned get_bit(void) {
    unsigned at = bit_position++;
    return stream[at / 8] >> at % 8 & 1;
}

static unsigned get_number(void) {
    unsigned digits = 0, number = 1;
    while (!get_bit())
        digits++;
    while (digits--)
        number = 2 * number + get_bit();
    return number - 1;
}

/* Each coefficient is its distance from the one before, then its value; distance zero ends the block. */
static void write_block(const int16_t *block) {
    for (int rank = 0, previous = -1; rank < AREA; rank++)
        if (block[rank]) {
            put_number(rank - previous);
            put_number(2 * (abs(block[rank]) - 1) + (block[rank] < 0));
            previous = rank;
        }
    put_number(0);
}

static void read_block(int16_t *block) {
    for (int rank = -1, distance; (distance = get_number());) {
        int code = get_number();
        rank += distance;
        block[rank] = code & 1 ? -(code / 2 + 1) : code / 2 + 1;
    }
}

int main(void) {
    make_tables();
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            picture[y][x] = 30 + abs(((x * x + 2 * y * y) >> 6 & 255) - 128) + random_below(4 + y / 8);

    for (int block = 0; block < BLOCKS; block++)
        analyse(block);
    for (int block = 0; block < BLOCKS; block++)
        write_block(coefficients[block]);
    add_to_checksum(bit_position);
    bit_position = 0;
    for (int block = 0; block < BLOCKS; block++) {
        read_block(decoded[block]);
        for (int rank = 0; rank < AREA; rank++)
            check(decoded[block][rank] == coefficients[block][rank]);
    }
    int64_t error = 0;
    for (int block = 0; block < BLOCKS; block++)
        error += reconstruct(block);
    check(error < 16 * WIDTH * HEIGHT);
    add_to_checksum(error);
    return finish();
}
