/* Looks for phrases in a 40 KB document, three ways.
 *
 * Phases: Horspool's skipping search, Knuth-Morris-Pratt, and the bit-parallel shift-and.
 * Check: all three find the same places, among them the one each phrase was copied from.
 */
#include "support.h"

enum { LENGTH = SIZED(40 * 1024, 3 * 1024), PHRASES = SIZED(6, 3), LONGEST_PHRASE = 16 };

static uint8_t text[LENGTH];

/* Each search returns the sum of the places where the phrase ends. */
static int64_t search_horspool(const uint8_t *phrase, int length) {
    uint8_t skip[256];
    for (int letter = 0; letter < 256; letter++)
        skip[letter] = length;
    for (int i = 0; i < length - 1; i++)
        skip[phrase[i]] = length - 1 - i;
    int64_t places = 0;
    for (int end = length - 1; end < LENGTH; end += skip[text[end]]) {
        int matched = 0;
        while (matched < length && text[end - matched] == phrase[length - 1 - matched])
            matched++;
        if (matched == length)
            places += end;
    }
    return places;
}

static int64_t search_knuth_morris_pratt(const uint8_t *phrase, int length) {
    int border[LONGEST_PHRASE + 1] = {-1};
    for (int i = 0, matched = -1; i < length; i++) {
        while (matched >= 0 && phrase[matched] != phrase[i])
            matched = border[matched];
        border[i + 1] = ++matched;
    }
    int64_t places = 0;
    for (int end = 0, matched = 0; end < LENGTH; end++) {
        while (matched >= 0 && phrase[matched] != text[end])
            matched = border[matched];
        if (++matched == length) {
            places += end;
            matched = border[matched];
        }
    }
    return places;
}

static int64_t search_shift_and(const uint8_t *phrase, int length) {
    uint32_t positions[256] = {0}, prefixes = 0;
    for (int i = 0; i < length; i++)
        positions[phrase[i]] |= 1u << i;
    int64_t places = 0;
    for (int end = 0; end < LENGTH; end++) {
        prefixes = (prefixes << 1 | 1) & positions[text[end]];
        if (prefixes >> (length - 1))
            places += end;
    }
    return places;
}

static int phrase_length(int phrase) {
    return 3 + 2 * phrase;
}

int main(void) {
    const uint8_t *phrases[PHRASES];
    int64_t places[PHRASES];
    random_text(text, LENGTH, 600);
    for (int i = 0; i < PHRASES; i++)
        phrases[i] = text + random_below(LENGTH - LONGEST_PHRASE);

    for (int i = 0; i < PHRASES; i++) {
        places[i] = search_horspool(phrases[i], phrase_length(i));
        check(places[i] >= phrases[i] - text + phrase_length(i) - 1);
        add_to_checksum(places[i]);
    }
    for (int i = 0; i < PHRASES; i++)
        check(search_knuth_morris_pratt(phrases[i], phrase_length(i)) == places[i]);
    for (int i = 0; i < PHRASES; i++)
        check(search_shift_and(phrases[i], phrase_length(i)) == places[i]);
    return finish();
}
