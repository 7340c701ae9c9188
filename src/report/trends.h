/* The one model of tracked history that every format shows. All text is raw: formats escape it. */
#pragma once

#include "report/findings.h"
#include "report/format.h"
#include "report/gnuplot.h"
#include "stats/trend.h"

enum { SHORT_HASH_LENGTH = 7 };

typedef struct {
    const History *history;
    GPtrArray *trends; /* Trend: by device, then in the natural order of names */
    int first, last;   /* the positions that they cover */
} Trends;

/* The caller owns the trends, which must not outlive the history. */
Trends *trends_new(const History *history);
void trends_free(Trends *trends);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trends, trends_free)

static inline const Commit *trends_commit(const Trends *trends, int position) {
    return trends->history->commits->pdata[position];
}

/* The level at the last commit where the row was timed; all NAN where there is none. */
Level trend_latest(const Trend *trend);
/* Whether it has a step or a creep, or fails at its last commit. */
gboolean trend_has_change(const Trend *trend);

/* The caller frees each of these. */
/* "3 rows over 200 commits, 1a2b3c4 to 5d6e7f8: 2 steps, 1 creep" */
char *trends_summary(const Trends *trends);
/* "20% slower (19% to 21%)" */
char *figures_describe(Figures figures);
/* "1a2b3c4 Unroll the loop: 20% slower (19% to 21%)"; NULL for a change of machine. */
char *event_describe(const Trends *trends, const Event *event);
Tone event_tone(const Event *event);
/* The changes of driver and host, and how to read the figures, a line each. Free it with g_strfreev(). */
char **trends_footnotes(const Trends *trends);

/* As a comparison gives them: the verdict, the ratio base / head, and its interval. A new reference. */
json_t *figures_to_json(Figures figures);

/* A Graph for each trend, in a list that the caller owns. */
GPtrArray *trends_plot(const Trends *trends);

/* In any format but gbench. It calls the other two for theirs. */
void trends_write(GString *out, const Trends *trends, const ReportStyle *style);
void trends_write_json(GString *out, const Trends *trends);
void trends_write_csv(GString *out, const Trends *trends);
