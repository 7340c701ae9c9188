/* The body of the pull-request comment. */
#pragma once

#include "model/run.h"

typedef struct {
    Metric metric;
    const char *job;          /* tells it from other jobs' comments in the heading; may be NULL */
    const char *artifact_url; /* may be NULL */
    gsize limit;              /* in bytes; at least 32 KiB */
} CommentStyle;

/* Markdown within the limit, which the caller frees. */
char *comment_render(const Run *run, const CommentStyle *style);
