/* Finds the corners of bright signs in a noisy camera frame.
 *
 * Phases: smoothing that keeps edges, Sobel gradients, the Harris response, and the search for its peaks.
 * Check: each peak lies at a corner of a sign, and each corner has a peak.
 */
#include <stdlib.h>

#include "support.h"

enum {
    CELL = 32,
    WIDTH = SIZED(6 * CELL, CELL),
    HEIGHT = SIZED(4 * CELL, CELL),
    MARGIN = 4,
    THRESHOLD = 4000000
};

typedef struct {
    int left, top, right, bottom;
    int corners_found; /* one bit each */
} Sign;

static Sign signs[HEIGHT / CELL][WIDTH / CELL];
static uint8_t frame[HEIGHT][WIDTH], smoothed[HEIGHT][WIDTH];
static int16_t gradient_x[HEIGHT][WIDTH], gradient_y[HEIGHT][WIDTH];
static int64_t response[HEIGHT][WIDTH];

static void draw_frame(void) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            Sign *sign = &signs[y / CELL][x / CELL];
            if (y % CELL == 0 && x % CELL == 0) {
                sign->left = x + 6 + random_below(5);
                sign->top = y + 6 + random_below(5);
                sign->right = x + 21 + random_below(5);
                sign->bottom = y + 21 + random_below(5);
            }
            bool inside = x >= sign->left && x <= sign->right && y >= sign->top && y <= sign->bottom;
            frame[y][x] = (inside ? 180 : 50) + random_below(24);
        }
}

/* A neighbour counts for less the more its brightness differs. */
static void smooth(void) {
    int similarity[256];
    for (int difference = 0; difference < 256; difference++)
        similarity[difference] = 25600 / (256 + difference * difference);
    for (int y = 1; y < HEIGHT - 1; y++)
        for (int x = 1; x < WIDTH - 1; x++) {
            int sum = 0, weights = 0;
            for (int dy = -1; dy <= 1; dy++)
                for (int dx = -1; dx <= 1; dx++) {
                    int weight = similarity[abs(frame[y + dy][x + dx] - frame[y][x])];
                    sum += weight * frame[y + dy][x + dx];
                    weights += weight;
                }
            smoothed[y][x] = sum / weights;
        }
}

static void find_gradients(void) {
    for (int y = 2; y < HEIGHT - 2; y++) {
        const uint8_t *above = smoothed[y - 1], *row = smoothed[y], *below = smoothed[y + 1];
        for (int x = 2; x < WIDTH - 2; x++) {
            gradient_x[y][x] =
                (above[x + 1] - above[x - 1] + 2 * (row[x + 1] - row[x - 1]) + below[x + 1] - below[x - 1]) /
                8;
            gradient_y[y][x] =
                (below[x - 1] - above[x - 1] + 2 * (below[x] - above[x]) + below[x + 1] - above[x + 1]) / 8;
        }
    }
}

static void find_response(void) {
    for (int y = MARGIN; y < HEIGHT - MARGIN; y++)
        for (int x = MARGIN; x < WIDTH - MARGIN; x++) {
            int64_t xx = 0, xy = 0, yy = 0;
            for (int dy = -1; dy <= 1; dy++)
                for (int dx = -1; dx <= 1; dx++) {
                    int across = gradient_x[y + dy][x + dx], down = gradient_y[y + dy][x + dx];
                    xx += across * across;
                    xy += across * down;
                    yy += down * down;
                }
            response[y][x] = xx * yy - xy * xy - (xx + yy) * (xx + yy) / 20;
        }
}

static bool is_peak(int x, int y) {
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            if (response[y + dy][x + dx] > response[y][x])
                return false;
    return response[y][x] > THRESHOLD;
}

static void match_peak(int x, int y) {
    Sign *sign = &signs[y / CELL][x / CELL];
    bool right = x % CELL >= CELL / 2, bottom = y % CELL >= CELL / 2;
    check(x == (right ? sign->right : sign->left));
    check(y == (bottom ? sign->bottom : sign->top));
    sign->corners_found |= 1 << (2 * bottom + right);
    add_to_checksum(response[y][x]);
}

int main(void) {
    draw_frame();
    smooth();
    find_gradients();
    find_response();
    for (int y = MARGIN; y < HEIGHT - MARGIN; y++)
        for (int x = MARGIN; x < WIDTH - MARGIN; x++)
            if (is_peak(x, y))
                match_peak(x, y);
    for (int row = 0; row < HEIGHT / CELL; row++)
        for (int column = 0; column < WIDTH / CELL; column++)
            check(signs[row][column].corners_found == 15);
    return finish();
}
