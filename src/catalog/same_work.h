/* "Is this the same work?", for the two sides of a comparison and for two commits alike. */
#pragma once

#include "catalog/catalog.h"

/* Whether the plans launch the very same work. Fill functions have to be run for the answer, unless
 * `same_suite` says that they cannot differ. Either plan may be NULL. */
gboolean same_work(const Plan *base, const Plan *head, gboolean same_suite);

/* Whether the suites of a catalog's sides have read the same files. */
gboolean catalog_has_one_suite(const Catalog *catalog);

/* Whether the heads of two catalogs, which are planned in full, time the same for the unit of that name. */
gboolean catalogs_time_alike(const Catalog *base, const Catalog *head, const char *name, gboolean same_suite);
gboolean catalogs_have_same_benchmarks(const Catalog *base, const Catalog *head);
