/* Takes Oclgrind's log apart into reports. */
#pragma once

#include <glib.h>

/* One work-item's part in a report. Texts are borrowed from the report, and any may be empty. */
typedef struct {
    gboolean has_item; /* else it is a whole group's, as a copy is */
    size_t group[3], local[3];
    const char *instruction; /* in LLVM's notation */
    const char *file;
    guint line; /* 0 where unknown */
} Actor;

typedef struct {
    char **lines; /* without their indentation; the first is the heading */
    Actor actors[2];
} Report;

/* Reads the report at the start of `*text`, and moves past it. FALSE where none is left before `end`. The
 * report must be zeroed or read before, and the caller clears it. */
gboolean log_next_report(const char **text, const char *end, Report *report);
void report_clear(Report *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Report, report_clear)

/* The number after `mark` in the first line that has it; 0 where none has. */
guint64 report_number_after(const Report *report, const char *mark, guint base);
