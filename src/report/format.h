/* The output formats: each is a function from a run to bytes. */
#pragma once

#include "model/run.h"

typedef enum { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_JSON, FORMAT_CSV, FORMAT_HTML, FORMAT_GBENCH } Format;
extern const char *const FORMAT_NAMES[];

typedef struct {
    Format format;
    Metric metric;
    gboolean colour; /* text only: the output is a terminal */
} ReportStyle;

/* Whether the format shows raw samples, which are slower to load. */
gboolean format_needs_samples(Format format);

/* The report, which the caller frees. */
char *report_render(const Run *run, const ReportStyle *style, GError **error);

/* The RUN_UNPAIRED run that sets the head sides of two stored runs side by side. The caller owns it. */
Run *report_unpaired(const Run *base, const Run *head);
