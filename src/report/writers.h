/* One writer per format, each in the file of its name. They append to `out`. */
#pragma once

#include "report/table.h"

enum { JSON_SCHEMA = 1 };

void write_text(GString *out, const Table *table, gboolean colour);
void write_markdown(GString *out, const Table *table);
void write_json(GString *out, const Table *table);
void write_csv(GString *out, const Table *table);
void write_html(GString *out, const Table *table);
void write_gbench(GString *out, const Table *table);

/* With Jansson's flags, and numbers of up to 15 digits. */
void append_json(GString *out, const json_t *json, size_t flags);
