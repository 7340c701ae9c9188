/* The sentences around a table. All text is raw, and the caller frees it. */
#pragma once

#include "report/table.h"

/* One line: the counts, the geometric mean and the device. */
char *caption_counts(const Table *table);
/* The same, after the conclusion where the table is a comparison. */
char *caption_summary(const Table *table);

/* The device's name, or both where the sides differ; empty where none is known. */
char *caption_device(const Table *table);

/* A line each: where the sides came from, how to read the figures, and for an unpaired table how to get a
 * paired one. Free it with g_strfreev(). */
char **caption_footnotes(const Table *table);
