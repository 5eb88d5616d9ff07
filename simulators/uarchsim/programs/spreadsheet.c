/* Recalculates a spreadsheet whose formulas are trees, with a function pointer in each node.
 *
 * Phases: recalculation on demand from the last row, which recurses through the whole sheet; recalculation
 * in row order; and printing the cells as decimal text. They repeat as the inputs change.
 * Check: both orders give the same values, and the printed text parses back to them.
 */
#include "support.h"

enum {
    ROWS = SIZED(96, 12),
    COLUMNS = 16,
    CELLS = ROWS * COLUMNS,
    DEPTH = 3,
    EDITS = SIZED(6, 2),
    MODULUS = 1000003
};

typedef struct Formula {
    int64_t (*evaluate)(const struct Formula *);
    const struct Formula *left, *right;
    int operand;
} Formula;

typedef struct {
    Formula *formula;
    int64_t value;
    int generation;
} Cell;

static Formula formulas[CELLS << (DEPTH + 1)], *free_formula = formulas;
static Cell cells[CELLS];
static int64_t on_demand[CELLS];
static char report[CELLS * 8];
static int generation;

static int64_t value_of(const Formula *formula) {
    return formula->evaluate(formula);
}

static int64_t cell_value(int index) {
    Cell *cell = &cells[index];
    if (cell->generation != generation) {
        cell->value = value_of(cell->formula) % MODULUS;
        cell->generation = generation;
    }
    return cell->value;
}

static int64_t constant(const Formula *formula) {
    return formula->operand;
}

static int64_t reference(const Formula *formula) {
    return cell_value(formula->operand);
}

static int64_t sum(const Formula *formula) {
    return value_of(formula->left) + value_of(formula->right);
}

static int64_t product(const Formula *formula) {
    return value_of(formula->left) * value_of(formula->right) % MODULUS;
}

static int64_t ratio(const Formula *formula) {
    return 100 * value_of(formula->left) / (100 + value_of(formula->right) % 100);
}

static int64_t gap(const Formula *formula) {
    int64_t difference = value_of(formula->left) - value_of(formula->right);
    return difference < 0 ? -difference : difference;
}

static int64_t if_odd(const Formula *formula) {
    return value_of(formula->left) % 2 ? value_of(formula->right) : formula->operand;
}

/* References go only to the row above, so there are no cycles. */
static Formula *make_formula(int row, int depth) {
    static int64_t (*const operators[])(const Formula *) = {sum, sum, product, ratio, gap, if_odd};
    Formula *formula = free_formula++;
    formula->operand = random_below(10000);
    if (depth > 0 && row > 0) {
        formula->evaluate = operators[random_below(COUNT(operators))];
        formula->left = make_formula(row, depth - 1);
        formula->right = make_formula(row, random_below(depth));
    } else if (row > 0 && random_below(4)) {
        formula->evaluate = reference;
        formula->operand = (row - 1) * COLUMNS + random_below(COLUMNS);
    } else {
        formula->evaluate = constant;
    }
    return formula;
}

static char *print_number(char *out, int64_t number) {
    if (number >= 10)
        out = print_number(out, number / 10);
    *out = (char)('0' + number % 10);
    return out + 1;
}

static void print_and_parse(void) {
    char *at = report;
    for (int i = 0; i < CELLS; i++) {
        at = print_number(at, cells[i].value);
        *at++ = '\t';
    }
    at = report;
    for (int i = 0; i < CELLS; i++, at++) {
        int64_t number = 0;
        while (*at != '\t')
            number = 10 * number + *at++ - '0';
        check(number == cells[i].value);
        add_to_checksum(number);
    }
}

int main(void) {
    for (int i = 0; i < CELLS; i++)
        cells[i].formula = make_formula(i / COLUMNS, DEPTH);
    for (int edit = 0; edit < EDITS; edit++) {
        for (int column = 0; column < COLUMNS; column++)
            cells[column].formula->operand = random_below(10000);
        generation++;
        for (int i = CELLS - 1; i >= 0; i--)
            on_demand[i] = cell_value(i);
        generation++;
        for (int i = 0; i < CELLS; i++)
            check(cell_value(i) == on_demand[i]);
        print_and_parse();
    }
    return finish();
}
