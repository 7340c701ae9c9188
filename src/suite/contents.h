/* The values behind a plan's fills and oracles. These calls may run the suite's Lua, so none is made while a
 * clock runs. An error is a mistake in the suite, with its file and line. */
#pragma once

#include "model/plan.h"

/* The whole buffer's contents, made at the first call and then kept. They belong to the fill. */
const void *fill_contents(Fill *fill, GError **error);

/* What decides a fill's contents, where that is known without running Lua (a number, a list, iota, bytes or
 * random): equal recipes mean equal type, count and contents. NULL for a function. It belongs to the fill. */
const char *fill_recipe(Fill *fill);

typedef struct {
    const void *values;      /* one element of the buffer's type for each of its elements */
    const guint8 *specified; /* 0 where expect() gives nil; NULL where it never does */
} Expected;

/* What a buffer's expect() gives, made at the first call and then kept. It belongs to the oracle. */
const Expected *oracle_expected(Oracle *expect, GError **error);

/* Gives the buffer's final contents to its verify() functions. `*objection` is NULL where they accept them,
 * else the reason with file and line, which the caller frees. FALSE only where a limit on suites was passed.
 */
gboolean oracle_verify(Oracle *verify, const void *result, char **objection, GError **error);
