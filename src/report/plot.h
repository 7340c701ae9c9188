/* The graphs of a table. */
#pragma once

#include "report/gnuplot.h"
#include "report/table.h"

/* Returns a list of Graph, which the caller owns. It starts with each row's ratio and interval, or a plain
 * run's times, on as many pages as needed, and ends with those of plot_sizes(). */
GPtrArray *plot_table(const Table *table);

/* Plots each benchmark's time and throughput against size, the last number in a row's name. */
void plot_sizes(GPtrArray *graphs, const Table *table);
