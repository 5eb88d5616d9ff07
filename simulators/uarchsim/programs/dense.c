/* Fits a linear model by least squares, with dense matrices in double precision.
 *
 * Phases: the normal equations by a matrix product in 4 x 4 register tiles, their Cholesky factor by
 * updates of the remaining rows, and substitution forward and back for many right-hand sides.
 * Check: the observations come from known coefficients, which the fit must recover.
 */
#include <math.h>

#include "support.h"

enum { FEATURES = SIZED(112, 36), OBSERVATIONS = SIZED(192, 64), OUTPUTS = SIZED(12, 3), TILE = 4 };

static double inputs[OBSERVATIONS][FEATURES], normal[FEATURES][FEATURES];
static double truth[OUTPUTS][FEATURES], fitted[OUTPUTS][FEATURES];

static void multiply_tile(int top, int left) {
    double sums[TILE][TILE] = {{0}};
    for (int k = 0; k < OBSERVATIONS; k++)
        for (int i = 0; i < TILE; i++)
            for (int j = 0; j < TILE; j++)
                sums[i][j] += inputs[k][top + i] * inputs[k][left + j];
    for (int i = 0; i < TILE; i++)
        for (int j = 0; j < TILE; j++)
            normal[top + i][left + j] = sums[i][j];
}

static double dot(const double *left, const double *right, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += left[i] * right[i];
    return sum;
}

static void add_scaled(double *out, double scale, const double *step, int count) {
    for (int i = 0; i < count; i++)
        out[i] += scale * step[i];
}

/* Leaves in the upper triangle the U of normal = U'U. */
static void factor(void) {
    for (int pivot = 0; pivot < FEATURES; pivot++) {
        double root = sqrt(normal[pivot][pivot]);
        for (int j = pivot; j < FEATURES; j++)
            normal[pivot][j] /= root;
        for (int i = pivot + 1; i < FEATURES; i++)
            add_scaled(&normal[i][i], -normal[pivot][i], &normal[pivot][i], FEATURES - i);
    }
}

static void substitute(double *vector) {
    for (int i = 0; i < FEATURES; i++) {
        vector[i] /= normal[i][i];
        add_scaled(vector + i + 1, -vector[i], normal[i] + i + 1, FEATURES - i - 1);
    }
    for (int i = FEATURES - 1; i >= 0; i--)
        vector[i] = (vector[i] - dot(normal[i] + i + 1, vector + i + 1, FEATURES - i - 1)) / normal[i][i];
}

int main(void) {
    for (int k = 0; k < OBSERVATIONS; k++)
        for (int i = 0; i < FEATURES; i++)
            inputs[k][i] = random_real();
    for (int output = 0; output < OUTPUTS; output++) {
        for (int i = 0; i < FEATURES; i++)
            truth[output][i] = random_real();
        for (int k = 0; k < OBSERVATIONS; k++)
            add_scaled(fitted[output], dot(inputs[k], truth[output], FEATURES), inputs[k], FEATURES);
    }
    for (int top = 0; top < FEATURES; top += TILE)
        for (int left = top; left < FEATURES; left += TILE)
            multiply_tile(top, left);
    factor();
    for (int output = 0; output < OUTPUTS; output++) {
        substitute(fitted[output]);
        for (int i = 0; i < FEATURES; i++)
            check(fabs(fitted[output][i] - truth[output][i]) < 1e-9);
        add_to_checksum(lround(dot(fitted[output], fitted[output], FEATURES)));
    }
    return finish();
}
