/* A spelling checker that learns its dictionary from a document.
 *
 * Phases: counting words in a chained hash table, sorting them with the C library, and suggesting
 * corrections for mistyped words by edit distance.
 * Check: the sorted words are distinct and their counts add up; each typo gets a suggestion one edit away.
 */
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum {
    LENGTH = SIZED(64 * 1024, 4 * 1024),
    VOCABULARY = SIZED(1500, 200),
    BUCKETS = 1021,
    LONGEST_WORD = 15,
    TYPOS = SIZED(5, 2)
};

typedef struct Word {
    struct Word *next;
    const char *spelling;
    int length, count;
} Word;

static uint8_t text[LENGTH + 1];
static Word words[VOCABULARY + 1], *buckets[BUCKETS], *sorted[VOCABULARY + 1];
static int distinct;

static Word **find_word(const char *spelling) {
    uint32_t hash = 0;
    for (const char *letter = spelling; *letter; letter++)
        hash = hash * 31 + *letter;
    Word **link = &buckets[hash % BUCKETS];
    while (*link && strcmp((*link)->spelling, spelling) != 0)
        link = &(*link)->next;
    return link;
}

static int count_words(void) {
    int total = 0;
    for (char *spelling = (char *)text, *end = spelling; *end; end++) {
        if (*end != ' ')
            continue;
        *end = 0;
        Word **link = find_word(spelling);
        if (!*link) {
            words[distinct] = (Word){NULL, spelling, (int)(end - spelling), 0};
            *link = sorted[distinct] = &words[distinct];
            distinct++;
        }
        (*link)->count++;
        total++;
        spelling = end + 1;
    }
    return total;
}

static int compare_words(const void *left, const void *right) {
    return strcmp((*(Word *const *)left)->spelling, (*(Word *const *)right)->spelling);
}

static int edit_distance(const char *typed, int length, const Word *word) {
    int row[LONGEST_WORD + 1];
    for (int j = 0; j <= word->length; j++)
        row[j] = j;
    for (int i = 0; i < length; i++) {
        int diagonal = row[0]++;
        for (int j = 0; j < word->length; j++) {
            int replaced = diagonal + (typed[i] != word->spelling[j]);
            diagonal = row[j + 1];
            row[j + 1] = MIN(replaced, MIN(row[j], diagonal) + 1);
        }
    }
    return row[word->length];
}

/* Of the nearest words, the most common. */
static void suggest(const char *typed, int length) {
    int best_distance = LONGEST_WORD, best_count = 0;
    for (int i = 0; i < distinct; i++) {
        if (abs(sorted[i]->length - length) > 1)
            continue;
        int distance = edit_distance(typed, length, sorted[i]);
        if (distance < best_distance || (distance == best_distance && sorted[i]->count > best_count)) {
            best_distance = distance;
            best_count = sorted[i]->count;
        }
    }
    check(best_distance == 1);
    add_to_checksum(best_count);
}

int main(void) {
    random_text(text, LENGTH, VOCABULARY);
    int total = count_words();

    qsort(sorted, distinct, sizeof sorted[0], compare_words);
    for (int i = 0; i < distinct; i++) {
        check(i == 0 || compare_words(&sorted[i - 1], &sorted[i]) < 0);
        total -= sorted[i]->count;
    }
    check(total == 0);

    for (int typo = 0; typo < TYPOS; typo++) {
        const Word *word = sorted[random_below(distinct)];
        char typed[LONGEST_WORD + 1];
        strcpy(typed, word->spelling);
        typed[random_below(word->length)] = 'z'; /* the one letter that the text lacks */
        suggest(typed, word->length);
    }
    return finish();
}
