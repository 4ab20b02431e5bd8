#include "core/base/suggestion.h"

#include <stdbool.h>
#include <string.h>

enum { LONGEST = 64 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool alike(char a, char b) {
    return lower(a) == lower(b);
}

/* Insertions, deletions, replacements and swaps of neighbours, whatever the letter case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LONGEST + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++) rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replaced = above[j - 1] + !alike(a[i - 1], b[j - 1]);
            row[j] = least(replaced, least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

static bool contains(const char *whole, const char *part) {
    return strlen(part) >= 3 && strstr(whole, part);
}

void wits_suggestion_offer(wits_suggestion *suggestion, const char *known) {
    const char *given = suggestion->given;
    size_t given_length = strlen(given), known_length = strlen(known);
    if (given_length > LONGEST || known_length > LONGEST) return;

    size_t distance = edit_distance(given, given_length, known, known_length);
    /* People seldom get a first letter wrong. */
    size_t tolerated = alike(*given, *known) ? (given_length + 1) * 2 / 5 : 1 + given_length / 8;
    bool near = distance <= tolerated && distance < known_length;
    if (!near && !contains(given, known) && !contains(known, given)) return;

    if (!suggestion->best || distance < suggestion->distance ||
        (distance == suggestion->distance && strcmp(known, suggestion->best) < 0)) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}
