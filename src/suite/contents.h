/* The values behind a plan's fills and oracles. These calls may run the suite's Lua, so none is made while a
 * clock runs. An error is a mistake in the suite, with its file and line. */
#pragma once

#include "model/plan.h"

/* Returns the buffer's contents, which the first call makes. They belong to the fill. */
const void *fill_contents(Fill *fill, GError **error);

/* Returns a text that is equal only for fills of equal type, count and contents, and belongs to the fill. A
 * function's fill has none and gives NULL, since its contents are unknown until Lua runs. */
const char *fill_recipe(Fill *fill);

typedef struct {
    const void *values;      /* as many elements as the buffer has */
    const guint8 *specified; /* for each number, 0 where expect() gives nil; NULL where it never does */
} Expected;

/* Returns the values of a buffer's expect(), which the first call makes. They belong to the oracle. */
const Expected *oracle_expected(Oracle *expect, GError **error);

/* Passes the buffer's final contents to its verify() functions. `*objection` is NULL if they accept, or else
 * a reason with file and line, which the caller frees. Only a passed limit returns FALSE. */
gboolean oracle_verify(Oracle *verify, const void *result, char **objection, GError **error);
