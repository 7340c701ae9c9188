/* The shell of a self-contained HTML page. Its script makes the table with the id "rows" sort by the buttons
 * in its headings (by a cell's data-value, else by its first position) and follow the filter. */
#pragma once

#include "report/gnuplot.h"

/* Up to the heading, which is users' text. */
void page_begin(GString *out, const char *title);
void page_end(GString *out);

/* An element that holds users' text. `css_class` may be NULL. */
void page_element(GString *out, const char *tag, const char *css_class, const char *text);

/* A column's heading, which sorts by it. */
void page_heading(GString *out, const char *css_class, const char *text);
/* Starts a cell that sorts by `value`, unless that is NAN. */
void page_open_cell(GString *out, const char *css_class, double value);
/* The class for each Tone. */
extern const char *const PAGE_TONES[];

void page_footnotes(GString *out, char *const *notes);

/* The filter's controls; rows with the class "changed" are those that its check box keeps. */
void page_filter(GString *out, gboolean has_changes);

/* A section with the first few graphs, those that show a change before the rest. Where gnuplot fails it says
 * why, as the rest of a page is worth having. `command` draws them all. */
void page_graphs(GString *out, const GPtrArray *graphs, const char *command);

/* page.css and page.js, which the build embeds. */
extern const unsigned char PAGE_CSS[], PAGE_JS[];
