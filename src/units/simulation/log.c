#include "units/simulation/log.h"

#include <string.h>

static const char FATAL[] = "OCLGRIND FATAL ERROR";

static gboolean read_triple(const char *line, const char *mark, size_t triple[3]) {
    char *at = strstr(line, mark);
    char *next = at ? at + strlen(mark) : NULL;
    for (guint d = 0; next && d < 3; d++)
        triple[d] = g_ascii_strtoull(next + (d && *next), &next, 10);
    return at != NULL;
}

/* An actor is a line with its ids, then one with its instruction, then "At line 3 (column 9) of FILE:". */
static void read_actors(Report *report) {
    Actor *actor = report->actors;
    for (char **line = report->lines + 1; *line; line++) {
        if (g_str_has_prefix(*line, "Second entity") || g_str_has_prefix(*line, "Previous work-items"))
            actor = &report->actors[1];
        const char *file = g_str_has_prefix(*line, "At line ") ? strstr(*line, ") of ") : NULL;
        if (file && !actor->line) {
            actor->line = (guint)g_ascii_strtoull(*line + strlen("At line "), NULL, 10);
            actor->instruction = line[-1];
            (*line)[strlen(*line) - 1] = '\0';
            actor->file = file + strlen(") of ");
        } else if (!actor->line && read_triple(*line, " Local(", actor->local)) {
            actor->has_item = read_triple(*line, " Group(", actor->group);
        }
    }
}

/* A report starts at the margin. Its other lines are indented or empty, but for a fatal error's reason. */
gboolean log_next_report(const char **text, const char *end, Report *report) {
    report_clear(report);
    while (*text < end && g_ascii_isspace(**text))
        ++*text;
    const char *start = *text;
    gboolean has_reason = (size_t)(end - start) > strlen(FATAL) && memcmp(start, FATAL, strlen(FATAL)) == 0;
    while (*text < end) {
        const char *newline = memchr(*text, '\n', (size_t)(end - *text));
        *text = newline ? newline + 1 : end;
        if (*text < end && !g_ascii_isspace(**text) && !has_reason)
            break;
        has_reason = FALSE;
    }
    if (start >= end)
        return FALSE;
    g_autofree char *whole = g_utf8_make_valid(start, *text - start);
    report->lines = g_strsplit(whole, "\n", -1);
    for (char **line = report->lines; *line; line++)
        g_strstrip(*line);
    read_actors(report);
    return TRUE;
}

void report_clear(Report *report) {
    g_strfreev(report->lines);
    const Actor nobody = {.instruction = "", .file = ""};
    *report = (Report){NULL, {nobody, nobody}};
}

guint64 report_number_after(const Report *report, const char *mark, guint base) {
    for (char **line = report->lines; *line; line++)
        if (strstr(*line, mark))
            return g_ascii_strtoull(strstr(*line, mark) + strlen(mark), NULL, base);
    return 0;
}
