/* Chooses moves in Connect Four by searching the game tree on bit boards.
 *
 * Phases: plain minimax and then alpha-beta on the opening, then a game against itself by deeper
 * alpha-beta with a 512 KB transposition table that orders the moves.
 * Check: alpha-beta gives each opening move the value that minimax gives it.
 */
#include "support.h"

enum {
    COLUMNS = 7,
    ROWS = 6,
    COLUMN_BITS = ROWS + 1,
    TABLE_BITS = 15,
    WIN = 10000,
    CHECK_DEPTH = SIZED(4, 2),
    GAME_DEPTH = SIZED(6, 4),
    GAME_MOVES = SIZED(10, 3)
};

/* One bit a cell, column by column, with a spare bit above each column. */
typedef struct {
    uint64_t mover, opponent;
} Board;

typedef struct {
    uint64_t key;
    int best_column;
} Entry;

static const int centre_first[COLUMNS] = {3, 2, 4, 1, 5, 0, 6};
static const int directions[] = {1, COLUMN_BITS - 1, COLUMN_BITS, COLUMN_BITS + 1};
static Entry table[1 << TABLE_BITS];

static bool is_full(Board board, int column) {
    return (board.mover | board.opponent) >> (column * COLUMN_BITS + ROWS - 1) & 1;
}

static Board play(Board board, int column) {
    uint64_t taken = board.mover | board.opponent;
    uint64_t cell = (taken + (1ull << column * COLUMN_BITS)) & ~taken;
    return (Board){board.opponent, board.mover | cell};
}

static bool has_four(uint64_t stones) {
    for (int i = 0; i < COUNT(directions); i++) {
        uint64_t pairs = stones & stones >> directions[i];
        if (pairs & pairs >> 2 * directions[i])
            return true;
    }
    return false;
}

/* Counts the pairs of stones that the other side has not blocked, with extra for threes. */
static int promise(uint64_t stones, uint64_t blockers) {
    int score = 0;
    for (int i = 0; i < COUNT(directions); i++) {
        int step = directions[i];
        uint64_t pairs = stones & stones >> step & ~(blockers >> 2 * step);
        for (uint64_t threes = pairs & pairs >> step; threes; threes &= threes - 1)
            score += 9;
        for (; pairs; pairs &= pairs - 1)
            score += 2 + i % 2;
    }
    return score;
}

static int evaluate(Board board) {
    return promise(board.mover, board.opponent) - promise(board.opponent, board.mover);
}

static int minimax(Board board, int depth) {
    if (has_four(board.opponent))
        return -WIN - depth;
    if (depth == 0)
        return evaluate(board);
    int best = -2 * WIN;
    for (int column = 0; column < COLUMNS; column++) {
        if (is_full(board, column))
            continue;
        int value = -minimax(play(board, column), depth - 1);
        best = MAX(best, value);
    }
    return best;
}

static Entry *find_entry(Board board) {
    uint64_t key = 2 * board.mover + board.opponent;
    Entry *entry = &table[key * 0x9e3779b97f4a7c15u >> (64 - TABLE_BITS)];
    if (entry->key != key)
        *entry = (Entry){key, centre_first[0]};
    return entry;
}

static int alpha_beta(Board board, int depth, int alpha, int beta) {
    if (has_four(board.opponent))
        return -WIN - depth;
    if (depth == 0)
        return evaluate(board);
    int hint = find_entry(board)->best_column, best_column = hint;
    for (int i = -1; i < COLUMNS && alpha < beta; i++) {
        int column = i < 0 ? hint : centre_first[i];
        if ((i >= 0 && column == hint) || is_full(board, column))
            continue;
        int value = -alpha_beta(play(board, column), depth - 1, -beta, -alpha);
        if (value > alpha) {
            alpha = value;
            best_column = column;
        }
    }
    find_entry(board)->best_column = best_column;
    return alpha;
}

int main(void) {
    Board board = {0, 0};
    for (int move = 0; move < 6; move++)
        board = play(board, random_below(COLUMNS));

    int values[COLUMNS];
    for (int column = 0; column < COLUMNS; column++)
        values[column] = minimax(play(board, column), CHECK_DEPTH);
    for (int column = 0; column < COLUMNS; column++)
        check(alpha_beta(play(board, column), CHECK_DEPTH, -2 * WIN, 2 * WIN) == values[column]);

    for (int move = 0; move < GAME_MOVES && !has_four(board.opponent); move++) {
        for (int depth = 2; depth <= GAME_DEPTH; depth += 2)
            add_to_checksum(alpha_beta(board, depth, -2 * WIN, 2 * WIN));
        board = play(board, find_entry(board)->best_column);
    }
    return finish();
}
