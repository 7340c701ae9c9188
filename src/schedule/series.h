/* Gathers one row's rounds, and says at any time what they amount to. */
#pragma once

#include "schedule/timer.h"
#include "stats/rule.h"

typedef struct Series Series;

/* The row, which has its threshold, must outlive the series. */
Series *series_new(Row *row, guint table_rows, guint64 seed);
void series_free(Series *series);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Series, series_free)

/* Summarises the round, which has its samples, and gives it to the row. */
void series_add(Series *series, Round *round, Timer timer);

Need series_need(const Series *series, Metric metric);
/* The rule's last, for what it says of the next round. */
const Decision *series_decision(const Series *series, Metric metric);

/* Whether more rounds could still change the verdict. */
static inline gboolean series_is_open(const Series *series, Metric metric) {
    return series_need(series, metric) >= NEED_ROUNDS;
}

/* For sides in separate processes, whose first samples after a switch always pay for it. */
void series_use_settled_only(Series *series);

/* Writes the row's results. A row that has no pairs gets its spreads and keeps its verdict. */
void series_conclude(const Series *series);
