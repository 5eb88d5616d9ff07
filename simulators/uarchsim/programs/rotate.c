/* Turns a picture of 16-bit RGBA pixels, larger than a second-level cache, a quarter at a time.
 *
 * Phases: four turns, each with its own order of access: by source rows, by target rows, in tiles, and
 * in pairs of rows; halfway, a light meter samples the picture at repeating patterns of distances.
 * Check: a half turn reverses the pixels, and four quarter turns restore them.
 */
#include "support.h"

enum { SIDE = SIZED(392, 72), PIXELS = SIDE * SIDE, TILE = 8 };

typedef uint64_t Pixel;

static Pixel front[SIDE][SIDE], back[SIDE][SIDE];

static Pixel test_card(int index) {
    return (Pixel)index * 0x0123045607890abdu;
}

static void turn_by_source_rows(Pixel from[SIDE][SIDE], Pixel to[SIDE][SIDE]) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            to[x][SIDE - 1 - y] = from[y][x];
}

static void turn_by_target_rows(Pixel from[SIDE][SIDE], Pixel to[SIDE][SIDE]) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            to[y][x] = from[SIDE - 1 - x][y];
}

static void turn_in_tiles(Pixel from[SIDE][SIDE], Pixel to[SIDE][SIDE]) {
    for (int top = 0; top < SIDE; top += TILE)
        for (int left = 0; left < SIDE; left += TILE)
            for (int y = top; y < top + TILE; y++)
                for (int x = left; x < left + TILE; x++)
                    to[x][SIDE - 1 - y] = from[y][x];
}

static void turn_in_pairs(Pixel from[SIDE][SIDE], Pixel to[SIDE][SIDE]) {
    for (int y = 0; y < SIDE; y += 2)
        for (int x = 0; x < SIDE; x++) {
            to[x][SIDE - 1 - y] = from[y][x];
            to[x][SIDE - 2 - y] = from[y + 1][x];
        }
}

/* The mean of each channel over a sparse sample. Uneven gaps keep stripes in the picture from aliasing. */
static void sample_colour(Pixel picture[SIDE][SIDE], const int gaps[4]) {
    uint64_t sums[4] = {0};
    unsigned samples = 0;
    for (int y = 0, x = 0; y < SIDE; y++, x -= SIDE)
        for (; x < SIDE; x += gaps[samples++ % 4])
            for (int channel = 0; channel < 4; channel++)
                sums[channel] += picture[y][x] >> 16 * channel & 0xffff;
    for (int channel = 0; channel < 4; channel++)
        add_to_checksum(sums[channel] / samples);
}

static void check_picture(int first_index, int direction) {
    Pixel difference = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            difference |= front[y][x] ^ test_card(first_index + direction * (y * SIDE + x));
    check(difference == 0);
}

int main(void) {
    static const int gaps[][4] = {{8, 16, 8, 32}, {24, 8, 24, 8}, {8, 8, 40, 16}, {16, 24, 32, 8}};
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            front[y][x] = test_card(y * SIDE + x);

    turn_by_source_rows(front, back);
    turn_by_target_rows(back, front);
    for (int pattern = 0; pattern < COUNT(gaps); pattern++) {
        sample_colour(back, gaps[pattern]);
        sample_colour(front, gaps[pattern]);
    }
    check_picture(PIXELS - 1, -1);
    turn_in_tiles(front, back);
    turn_in_pairs(back, front);
    check_picture(0, 1);
    return finish();
}
