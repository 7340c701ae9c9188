/* The writers of a run's table. They append to `out`. */
#pragma once

#include "report/grid.h"
#include "report/table.h"

enum { JSON_SCHEMA = 1 };

/* Writes text, Markdown or HTML, whichever the style asks for. */
void write_table(GString *out, const Table *table, const ReportStyle *style);
void write_json(GString *out, const Table *table);
void write_csv(GString *out, const Table *table);
void write_gbench(GString *out, const Table *table);

/* These lay out one line of the table, without its picture. The result borrows from the table. */
GridLine table_grid_head(const Table *table);
GridLine table_grid_line(const Table *table, const Line *line);

/* With Jansson's flags, and numbers of up to 15 digits. */
void append_json(GString *out, const json_t *json, size_t flags);
