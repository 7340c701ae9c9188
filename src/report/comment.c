/* Room is given out by what matters most: new faults, changed rows, other findings, the whole table. */
#include "report/comment.h"

#include "report/escape.h"
#include "report/markdown.h"

enum {
    LONGEST_CAPTION = 3000, /* of the few parts that are always there, but hold users' text */
    LONGEST_DETAIL = 3000,  /* of one case's faults, which may hold a whole build log */
    FRAME_ROOM = 2000,      /* for all our own headings and notes on what is left out */
};

/* Cuts `text` at a character, if it is longer than that. */
static gboolean cut(GString *text, gsize longest) {
    if (text->len <= longest)
        return FALSE;
    g_string_truncate(text, (gsize)(g_utf8_find_prev_char(text->str, text->str + longest + 1) - text->str));
    return TRUE;
}

static void end_caption(GString *out, gsize start) {
    if (cut(out, start + LONGEST_CAPTION))
        g_string_append(out, "…\n");
}

static const char *verdict_of(const Table *table) {
    const Conclusion *found = &table->conclusion;
    if (found->new_fault && !run_has_base(table->run))
        return "🔴 **Faults.**";
    if (found->new_fault)
        return found->slower ? "🔴 **New faults, and slower.**" : "🔴 **New faults.**";
    if (found->newly_skipped)
        return found->slower ? "🔴 **Newly skipped cases, and slower.**" : "🔴 **Newly skipped cases.**";
    if (found->slower)
        return "🔴 **Slower.**";
    if (found->kind == CONCLUSION_REVIEW)
        return "🟡 **Needs a review: nothing failed, but not all was shown.**";
    if (table->run->kind != RUN_COMPARE)
        return "⚪ **Measured, with no paired base.**";
    return table->verdicts[VERDICT_FASTER] ? "🟢 **Faster, with no regression.**"
                                           : "🟢 **No regression found.**";
}

static void append_top(GString *out, const Table *table, const char *job) {
    g_string_append(out, "## Benchmark Results");
    if (job) {
        g_string_append(out, ": ");
        escape_markdown(out, job);
    }
    g_string_append_printf(out, "\n\n%s ", verdict_of(table));
    markdown_summary(out, table);
    end_caption(out, 0);
}

static void append_bottom(GString *out, const Table *table, const char *artifact_url) {
    markdown_footnotes(out, table);
    end_caption(out, 0);
    g_string_append(out, "\n## Benchmark Plots\n\n");
    if (!artifact_url) {
        g_string_append(out, "No artifact was given. `clgauge plot` draws the graphs.\n");
        return;
    }
    gsize start = out->len;
    g_string_append(out, "The graphs, the HTML report and the database are in [the run's artifact](");
    g_string_append_uri_escaped(out, artifact_url, ":/?#@!&=+,;%", FALSE);
    g_string_append(out, ").\n");
    end_caption(out, start);
}

static void append_finding(GString *out, const Finding *finding) {
    g_autoptr(GString) detail = g_string_new(finding->detail);
    if (cut(detail, LONGEST_DETAIL))
        g_string_append(detail, "\n… (the rest is in the HTML report)");
    markdown_finding(out, &(Finding){finding->subject, finding->cases, detail->str, finding->repeat});
}

/* Takes back what was appended since `start`, if `out` has outgrown its room. */
static gboolean fits(GString *out, gsize start, gsize room) {
    if (out->len <= room)
        return TRUE;
    g_string_truncate(out, start);
    return FALSE;
}

static void note_left_out(GString *out, guint count, const char *noun) {
    if (count)
        g_string_append_printf(
            out, "\n_This comment was too long: %u %s%s left out. The artifact has them all._\n", count, noun,
            count == 1 ? " is" : "s are");
}

static void append_section(GString *out, const Section *section, gsize room) {
    if (!section->cases)
        return;
    if (section->tone == TONE_BAD)
        g_string_append_printf(out, "\n### %s\n", section->title);
    else
        g_string_append_printf(out, "\n<details><summary>%s (%u)</summary>\n", section->title,
                               section->cases);
    guint left_out = 0;
    for (guint i = 0; i < section->findings->len; i++) {
        const Finding *finding = section->findings->pdata[i];
        gsize start = out->len;
        append_finding(out, finding);
        left_out += fits(out, start, room) ? 0 : finding->cases;
    }
    note_left_out(out, left_out, "case");
    if (section->tone != TONE_BAD)
        g_string_append(out, "\n</details>\n");
}

static void append_sections(GString *out, const Table *table, gboolean regressions, gsize room) {
    for (SectionKind kind = 0; kind < SECTION_COUNT; kind++)
        if ((table->findings->sections[kind].tone == TONE_BAD) == regressions)
            append_section(out, &table->findings->sections[kind], room);
}

static int order_by_rank(gconstpointer a, gconstpointer b) {
    double x = line_rank(*(Line *const *)a);
    double y = line_rank(*(Line *const *)b);
    return (x > y) - (x < y);
}

/* The lines that changed, the worst first, and then the others if asked for. */
static GPtrArray *lines_by_rank(const Table *table, gboolean all) {
    GPtrArray *lines = g_ptr_array_new();
    for (guint i = 0; i < table->lines->len; i++)
        if (line_is_changed(table->lines->pdata[i]))
            g_ptr_array_add(lines, table->lines->pdata[i]);
    g_ptr_array_sort(lines, order_by_rank);
    for (guint i = 0; all && i < table->lines->len; i++)
        if (!line_is_changed(table->lines->pdata[i]))
            g_ptr_array_add(lines, table->lines->pdata[i]);
    return lines;
}

/* Appends a table of as many of `ranked` as fit, from its start, in the order of `shown`. */
static void append_lines(GString *out, const Table *table, const GPtrArray *ranked, const GPtrArray *shown,
                         gsize room) {
    gsize start = out->len;
    markdown_table_head(out, table);
    gsize body = out->len;
    g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
    guint left_out[] = {0, 0};
    for (guint i = 0; i < ranked->len; i++) {
        gsize end = out->len;
        markdown_line(out, table, ranked->pdata[i]);
        gboolean is_changed = line_is_changed(ranked->pdata[i]);
        if (fits(out, end, is_changed || !left_out[TRUE] ? room : 0))
            g_hash_table_add(kept, ranked->pdata[i]);
        else
            left_out[is_changed]++;
    }
    g_string_truncate(out, g_hash_table_size(kept) ? body : start);
    for (guint i = 0; i < shown->len; i++)
        if (g_hash_table_contains(kept, shown->pdata[i]))
            markdown_line(out, table, shown->pdata[i]);
    note_left_out(out, left_out[FALSE], "unchanged row");
    note_left_out(out, left_out[TRUE], "changed row");
}

static void append_changed(GString *out, const Table *table, gsize room) {
    g_autoptr(GPtrArray) lines = lines_by_rank(table, FALSE);
    if (!lines->len)
        return;
    g_string_append(out, "\n### Changed rows\n");
    append_lines(out, table, lines, lines, room);
}

static void append_whole_table(GString *out, const Table *table, gsize room) {
    g_autoptr(GPtrArray) lines = lines_by_rank(table, TRUE);
    if (!lines->len)
        return;
    g_string_append(out, "\n<details><summary>Show table</summary>\n");
    append_lines(out, table, lines, table->lines, room);
    g_string_append(out, "\n</details>\n");
}

char *comment_render(const Run *run, const CommentStyle *style) {
    g_autoptr(Table) table = table_new(run, style->metric);
    g_autoptr(GString) bottom = g_string_new(NULL);
    append_bottom(bottom, table, style->artifact_url);
    gsize room = style->limit - bottom->len - FRAME_ROOM;
    /* However many faults there are, the changed rows keep up to a third. */
    g_autoptr(GString) changed = g_string_new(NULL);
    append_changed(changed, table, room / 3);

    GString *out = g_string_new(NULL);
    append_top(out, table, style->job);
    append_sections(out, table, TRUE, room - changed->len);
    append_changed(out, table, room);
    append_sections(out, table, FALSE, room);
    append_whole_table(out, table, room);
    g_string_append(out, bottom->str);
    return g_string_free(out, FALSE);
}
