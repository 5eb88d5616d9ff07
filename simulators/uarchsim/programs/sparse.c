/* Solves a sparse symmetric system of 12,000 unknowns by preconditioned conjugate gradients.
 *
 * Phases: assembly into compressed rows; then, in each iteration, a product that gathers from scattered
 * places, and streaming passes over the vectors with a division for each unknown.
 * Check: the right-hand side comes from a known solution, which the solver must find.
 */
#include <math.h>

#include "support.h"

enum { UNKNOWNS = SIZED(12000, 360), SPRINGS_EACH = 3, SPRINGS = UNKNOWNS * SPRINGS_EACH, ITERATIONS = 5 };

typedef struct {
    int from, to;
} Spring;

static Spring springs[SPRINGS];
static int row_start[UNKNOWNS + 1], columns[2 * SPRINGS];
static double values[2 * SPRINGS], diagonal[UNKNOWNS];
static double expected[UNKNOWNS], solution[UNKNOWNS], residual[UNKNOWNS], scaled[UNKNOWNS],
    direction[UNKNOWNS], product[UNKNOWNS];

/* Rows fill from their ends, which leaves row_start at their starts. */
static void add_entry(int row, int column, double stiffness) {
    int at = --row_start[row];
    columns[at] = column;
    values[at] = -stiffness;
    diagonal[row] += 2 * stiffness;
}

/* Masses tied to the ground and to each other; one spring of each goes far. */
static void assemble(void) {
    for (int i = 0; i < SPRINGS; i++) {
        int from = i / SPRINGS_EACH, reach = i % SPRINGS_EACH ? 40 : UNKNOWNS - 1;
        springs[i] = (Spring){from, (from + 1 + random_below(reach)) % UNKNOWNS};
        row_start[springs[i].from]++;
        row_start[springs[i].to]++;
    }
    for (int row = 1; row <= UNKNOWNS; row++)
        row_start[row] += row_start[row - 1];
    for (int i = 0; i < SPRINGS; i++) {
        double stiffness = 1 + (i & 7) / 8.0;
        add_entry(springs[i].from, springs[i].to, stiffness);
        add_entry(springs[i].to, springs[i].from, stiffness);
    }
}

static void multiply(double *out, const double *in) {
    for (int row = 0; row < UNKNOWNS; row++) {
        double sum = diagonal[row] * in[row];
        for (int at = row_start[row]; at < row_start[row + 1]; at++)
            sum += values[at] * in[columns[at]];
        out[row] = sum;
    }
}

static double dot(const double *left, const double *right) {
    double sum = 0;
    for (int i = 0; i < UNKNOWNS; i++)
        sum += left[i] * right[i];
    return sum;
}

static void add_scaled(double *out, const double *base, double scale, const double *step) {
    for (int i = 0; i < UNKNOWNS; i++)
        out[i] = base[i] + scale * step[i];
}

static void solve(void) {
    double previous = 1; /* any value: the first direction starts from zero */
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        for (int i = 0; i < UNKNOWNS; i++)
            scaled[i] = residual[i] / diagonal[i];
        double remaining = dot(residual, scaled);
        add_scaled(direction, scaled, remaining / previous, direction);
        multiply(product, direction);
        double step = remaining / dot(direction, product);
        add_scaled(solution, solution, step, direction);
        add_scaled(residual, residual, -step, product);
        previous = remaining;
    }
}

int main(void) {
    assemble();
    for (int i = 0; i < UNKNOWNS; i++)
        expected[i] = random_real();
    multiply(residual, expected);
    solve();
    for (int i = 0; i < UNKNOWNS; i++)
        check(fabs(solution[i] - expected[i]) < 0.01);
    add_to_checksum(lround(dot(solution, solution)));
    return finish();
}
