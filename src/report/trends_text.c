/* Tracked history for a terminal, and in Markdown. */
#include <string.h>

#include "report/cell.h"
#include "report/escape.h"
#include "report/terminal.h"
#include "report/trends.h"

enum { NAME, TREND, TIME, INDEX, COLUMN_COUNT };
static const char *const HEADINGS[COLUMN_COUNT] = {"row", "trend", "time", "index"};

/* Free them with g_strfreev(). */
static char **cells_of(const Trends *trends, const Trend *trend) {
    Level latest = trend_latest(trend);
    char *cells[] = {g_strdup(trend->trail->name), trend_sparkline(trends, trend),
                     cell_duration(latest.median_ns), cell_ratio(latest.index, latest.low, latest.high),
                     NULL};
    return g_memdup2(cells, sizeof cells);
}

static void append_aligned(GString *out, const char *const *cells, const guint *widths) {
    for (guint column = 0; column < COLUMN_COUNT; column++) {
        if (column >= TIME)
            terminal_pad(out, cells[column], widths[column]);
        escape_terminal(out, cells[column]);
        if (column < TIME)
            terminal_pad(out, cells[column], widths[column]);
        g_string_append(out, "  ");
    }
    terminal_end_line(out);
}

static void append_text_events(GString *out, const Trends *trends, const Trend *trend, gboolean colour) {
    for (guint i = 0; i < trend->events->len; i++) {
        g_autofree char *text = event_describe(trends, trend_event(trend, i));
        if (!text)
            continue;
        g_string_append(out, "    ");
        terminal_append(out, text, colour ? event_tone(trend_event(trend, i)) : TONE_PLAIN);
        terminal_end_line(out);
    }
}

void trends_write_text(GString *out, const Trends *trends, gboolean colour) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    guint widths[COLUMN_COUNT] = {0};
    for (guint i = 0; i < trends->trends->len; i++) {
        char **cells = cells_of(trends, trends->trends->pdata[i]);
        g_ptr_array_add(lines, cells);
        for (guint column = 0; column < COLUMN_COUNT; column++) {
            terminal_widen(&widths[column], HEADINGS[column]);
            terminal_widen(&widths[column], cells[column]);
        }
    }
    g_autofree char *summary = trends_summary(trends);
    escape_terminal(out, summary);
    terminal_end_line(out);
    for (guint i = 0; i < lines->len; i++) {
        const Trend *trend = trends->trends->pdata[i];
        if (trends_start_device(trends, i)) {
            g_string_append(out, "\nOn ");
            escape_terminal(out, trend->trail->device);
            g_string_append(out, ":\n");
            append_aligned(out, HEADINGS, widths);
        }
        append_aligned(out, lines->pdata[i], widths);
        append_text_events(out, trends, trend, colour);
    }
    g_auto(GStrv) footnotes = trends_footnotes(trends);
    terminal_footnotes(out, footnotes, colour);
}

static void append_markdown_line(GString *out, const Trends *trends, const Trend *trend) {
    g_auto(GStrv) cells = cells_of(trends, trend);
    for (guint column = 0; column < COLUMN_COUNT; column++) {
        g_string_append(out, "| ");
        escape_markdown(out, cells[column]);
        g_string_append_c(out, ' ');
    }
    const char *separator = "";
    g_string_append(out, "| ");
    for (guint i = 0; i < trend->events->len; i++) {
        g_autofree char *text = event_describe(trends, trend_event(trend, i));
        if (!text)
            continue;
        g_string_append(out, separator);
        escape_markdown(out, text);
        separator = "<br>";
    }
    g_string_append(out, " |\n");
}

static void append_paragraph(GString *out, const char *opening, const char *text, const char *closing) {
    g_string_append(out, opening);
    escape_markdown(out, text);
    g_string_append(out, closing);
}

void trends_write_markdown(GString *out, const Trends *trends) {
    g_autofree char *summary = trends_summary(trends);
    append_paragraph(out, "", summary, "\n");
    for (guint i = 0; i < trends->trends->len; i++) {
        const Trend *trend = trends->trends->pdata[i];
        if (trends_start_device(trends, i))
            append_paragraph(
                out, "\n### On ", trend->trail->device,
                "\n\n| row | trend | time | index | changes |\n| :-- | :-- | --: | --: | :-- |\n");
        append_markdown_line(out, trends, trend);
    }
    g_auto(GStrv) footnotes = trends_footnotes(trends);
    for (char **note = footnotes; *note; note++)
        append_paragraph(out, "\n<sub>", *note, "</sub>\n");
}
