/* Where results go: standard output, or the file that --output names. */
#pragma once

#include "cli/options.h"

/* Refuses now what could not be written after the measuring. It changes no file. */
gboolean output_prepare(const Options *options, GError **error);

/* `path` is NULL for standard output. A full disk or a closed pipe is an error. */
gboolean output_write(const char *path, const char *text, GError **error);

/* Whether the results go to a terminal that may be given colour. */
gboolean output_has_colour(const Options *options);

/* The one that --metric names, else the run's own. */
Metric output_metric(const Options *options, const Run *run);

/* Renders the run as the options say, and writes it. */
gboolean output_report(const Options *options, const Run *run, GError **error);
