/* The pieces of the Markdown report, which the pull-request comment arranges in its own way. Each appends
 * whole lines. */
#pragma once

#include "report/table.h"

void markdown_summary(GString *out, const Table *table);
void markdown_table_head(GString *out, const Table *table);
void markdown_line(GString *out, const Table *table, const Line *line);
void markdown_finding(GString *out, const Finding *finding);
void markdown_footnotes(GString *out, const Table *table);
