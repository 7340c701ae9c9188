/* A change cannot mark its own work. So each case of the base that the head's suite no longer covers is run a
 * second time, with the base's suite on the head's files. */
#pragma once

#include "catalog/catalog.h"

/* The set of the names of the checked units that need this. The caller owns it. */
GHashTable *base_suite_uncovered(const Catalog *catalog);

/* Takes from the second run what counts: a slower row replaces the first run's, and a new fault is a doubt.
 * Where there is no second run, `failure` is a doubt about each of the names. */
void base_suite_merge(Run *run, GHashTable *names, Run *second, const GError *failure);
