/* The files that a suite's fill, expect and verify functions may read. Those functions run only in a worker,
 * so the suite's text has to tell. */
#pragma once

#include "suite/suite.h"

/* A digest of the files that calls of read() name, which the caller frees; NULL where any file could be read,
 * as by a computed path. Call it after planning, while files_watch() still adds to `watched`: that tells
 * which Lua files were run, and gains the named files. */
char *mentions_digest(const SuiteSource *source, GHashTable *watched);
