/* Measures units of one commit against another, as often as it takes to trust a change. */
#pragma once

#include "history/lab.h"
#include "history/outcome.h"

typedef enum {
    PAIR_NEVER, /* cases are only checked, and those that pass are unchanged */
    PAIR_ONCE,
    PAIR_CONFIRMED
} Rigour;

/* An Outcome for each row of the named units, in a list that the caller owns. With no base they are timed by
 * themselves. A unit that a mistake in the suite stops has failed. */
GPtrArray *pairing_measure(Lab *lab, const Survey *base, const Survey *head, const char *const *names,
                           Rigour rigour, GError **error);

/* The outcome for the row of that name, or NULL. */
Outcome *pairing_find(const GPtrArray *outcomes, const char *name);

/* The record that stores an outcome; it borrows from it. */
LinkRecord pairing_record(const Outcome *outcome, const char *commit, const char *base);
