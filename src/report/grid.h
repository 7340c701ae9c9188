/* The layout that runs and trends share: a grid of cells within a document. text.c, markdown.c and html.c
 * each write it in their format. All text is borrowed and raw; the writers escape it. */
#pragma once

#include "report/findings.h"
#include "report/format.h"

enum { MOST_CELLS = 5 };

typedef enum {
    CELL_NAME,
    CELL_SPARKLINE, /* HTML shows the line's picture instead */
    CELL_FIGURE,    /* the only kind that is aligned to the right */
    CELL_CHANGE,    /* the last cell, shown with the line's tone and note */
} CellKind;

typedef struct {
    CellKind kind;
    const char *text;
    double value; /* HTML sorts by it; may be NAN */
} Cell;

typedef struct {
    const char *text;
    Tone tone;
} Detail;

typedef struct {
    Cell cells[MOST_CELLS + 1]; /* ends at a NULL text */
    Tone tone;
    const char *note;      /* may be NULL or empty */
    const Detail *details; /* ends at a NULL text; NULL in a grid without details */
    const char *group;     /* if set, text and Markdown start a new table under this heading */
    const char *subtitle;  /* if set, HTML shows it under the name */
    const char *picture;   /* markup, which only HTML needs */
    gboolean is_changed;   /* HTML's "Changed only" keeps the line */
} GridLine;

typedef struct {
    const char *summary;
    GridLine head; /* holds the heading of each cell, of the details and of the picture */
    const GridLine *lines;
    guint line_count;
    const Section *sections;
    guint section_count;
    char *const *footnotes;
    /* Only HTML shows the rest. */
    const char *title;
    gboolean can_have_changes;
    const GPtrArray *graphs;
    const char *plot_command; /* draws the graphs that the page has no room for */
} Document;

void write_text(GString *out, const Document *document, gboolean colour);
void write_markdown(GString *out, const Document *document);
void write_html(GString *out, const Document *document);
/* Calls the one of the three that the style asks for. */
void write_document(GString *out, const Document *document, const ReportStyle *style);
