/* The graphs of a table. */
#pragma once

#include "report/gnuplot.h"
#include "report/table.h"

/* Plots each row's ratio with its interval, or a plain run's times, on as many pages as needed. */
void plot_rows(GPtrArray *graphs, const Table *table);

/* Plots each benchmark's time and throughput against size, the last number in a row's name. */
void plot_sizes(GPtrArray *graphs, const Table *table);

/* Returns both kinds as a list of Graph, which the caller owns. */
static inline GPtrArray *plot_table(const Table *table) {
    GPtrArray *graphs = graphs_new();
    plot_rows(graphs, table);
    plot_sizes(graphs, table);
    return graphs;
}
