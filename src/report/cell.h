/* Figures as people read them. The caller frees each string, which is empty where there is no figure. */
#pragma once

#include "model/run.h"

/* "94.3 µs" */
char *cell_duration(double time_ns);
/* "94.3 ± 13 µs" */
char *cell_spread(Spread spread);
/* "0.890 ± 0.004": with half the width of the interval. */
char *cell_ratio(double ratio, double low, double high);
/* "12% slower" or "3.2× faster", from base / head; for any other verdict, its name. */
char *cell_change(Verdict verdict, double ratio);
/* Work per nanosecond, which is GB/s or GFLOP/s. */
char *cell_rate(double work, double time_ns);

/* Work per nanosecond; NAN where either is unknown. */
double rate_of(double work, double time_ns);

/* The ending of an English noun for that count: "" or "s". */
static inline const char *plural(guint count) {
    return count == 1 ? "" : "s";
}

/* Appends to a list in prose, with `separator` first unless it is empty. */
void append_item(GString *list, const char *separator, const char *format, ...) G_GNUC_PRINTF(3, 4);
