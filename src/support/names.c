#include "support/names.h"

#include <glib.h>
#include <string.h>

enum { LONGEST_NAME = 40 };

int names_find(const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++)
        if (g_strcmp0(names[i], name) == 0)
            return i;
    return -1;
}

/* Counts the insertions, deletions, replacements and swaps of neighbours from a to b, ignoring case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t replaced = cost[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            cost[i][j] = MIN(replaced, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

const char *names_nearest(const char *const *names, const char *typed) {
    size_t length = strlen(typed);
    size_t best = length / 3 + 2;
    const char *nearest = NULL;
    for (; *names && length <= LONGEST_NAME; names++) {
        size_t distance = edit_distance(typed, length, *names, MIN(strlen(*names), LONGEST_NAME));
        if (distance < best && distance < length) {
            best = distance;
            nearest = *names;
        }
    }
    return nearest;
}
