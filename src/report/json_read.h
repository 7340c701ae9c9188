/* Reads a report in the JSON format back. The file is untrusted: whatever it holds ends up as text or as a
 * figure in a run, and nothing in it names a file, a server or a pull request. */
#pragma once

#include "model/run.h"

enum { LARGEST_REPORT_MIB = 32 };

/* The run, which the caller owns. It has no rounds, and both metrics hold the figures of `run->metric`. */
Run *report_read_json(const char *path, GError **error);
