/* The graphs of a table. */
#pragma once

#include "report/gnuplot.h"
#include "report/table.h"

/* Every row, a page at a time: its ratio with the interval, or for a plain run its time. */
void plot_rows(GPtrArray *graphs, const Table *table);

/* For each benchmark, time and throughput against size: the last number in a row's name. */
void plot_sizes(GPtrArray *graphs, const Table *table);

/* Both, as a list of Graph that the caller owns. */
static inline GPtrArray *plot_table(const Table *table) {
    GPtrArray *graphs = graphs_new();
    plot_rows(graphs, table);
    plot_sizes(graphs, table);
    return graphs;
}
