/* Finds the commit between two that made a row slower, or a case fail. */
#pragma once

#include "catalog/request.h"
#include "history/range.h"
#include "store/history.h"

/* Hears what each commit that had to be measured turned out to be: "good", "bad" or "skipped". */
typedef void BisectListener(const Commit *commit, const char *finding);

/* The request gives the settings and the filters. Timed pairs are stored. The caller owns the result. */
Bisection *bisect_range(const Request *request, Store *store, const Range *range, BisectListener *listen,
                        GError **error);
void bisection_free(Bisection *bisection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bisection, bisection_free)
