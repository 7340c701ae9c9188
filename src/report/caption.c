#include "report/caption.h"

#include <math.h>

#include "report/cell.h"

static void append_count(GString *list, guint count, const char *what) {
    if (count)
        append_item(list, ", ", "%u %s", count, what);
}

static void append_row_counts(GString *summary, const Table *table) {
    static const Verdict ORDER[] = {VERDICT_SLOWER,   VERDICT_FASTER, VERDICT_SAME,  VERDICT_UNSURE,
                                    VERDICT_UNPAIRED, VERDICT_NONE,   VERDICT_ADDED, VERDICT_REMOVED,
                                    VERDICT_FAILED,   VERDICT_SKIPPED};
    g_autoptr(GString) counts = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(ORDER); i++)
        append_count(counts, table->verdicts[ORDER[i]], VERDICT_NAMES[ORDER[i]]);
    append_item(summary, "; ", "%u row%s: %s", table->lines->len, plural(table->lines->len), counts->str);
}

static void append_case_counts(GString *summary, const Findings *findings) {
    g_autoptr(GString) counts = g_string_new(NULL);
    guint cases = 0;
    for (CheckStatus status = 0; status <= STATUS_SKIPPED; status++) {
        append_count(counts, findings->statuses[status], CHECK_STATUS_NAMES[status]);
        cases += findings->statuses[status];
    }
    append_item(summary, "; ", "%u case%s%s%s", cases, plural(cases), cases ? ": " : "", counts->str);
}

static void append_fault_counts(GString *summary, const Findings *findings) {
    static const char *const WORDS[] = {
        [SECTION_NEWLY_FAILS] = "newly failing",
        [SECTION_NEWLY_SKIPPED] = "newly skipped",
        [SECTION_FAILS] = "failing",
        [SECTION_STILL_FAILS] = "failing on both sides",
        [SECTION_FIXED] = "fixed",
        [SECTION_KNOWN] = "with a known fault",
    };
    for (size_t kind = 0; kind < G_N_ELEMENTS(WORDS); kind++) {
        guint cases = findings->sections[kind].cases;
        if (cases && WORDS[kind])
            append_item(summary, "; ", "%u case%s %s", cases, plural(cases), WORDS[kind]);
    }
    guint doubts = findings->sections[SECTION_DOUBTS].cases;
    if (doubts)
        append_item(summary, "; ", "%u doubt%s", doubts, plural(doubts));
}

char *caption_device(const Table *table) {
    const char *base = table->run->sides[SIDE_BASE].device;
    const char *head = table->run->sides[SIDE_HEAD].device;
    if (!base || !head || g_str_equal(base, head))
        return g_strdup(head ? head : "");
    return g_strdup_printf("%s (%s) and %s (%s)", base, table->labels[SIDE_BASE], head,
                           table->labels[SIDE_HEAD]);
}

static void append_shards(GString *summary, const Run *run) {
    enum { MOST_NAMED = 10 };
    if (run->shard && run->shards > 1)
        append_item(summary, "; ", "shard %u of %u", run->shard, run->shards);
    const GArray *missing = run->missing_shards;
    g_autoptr(GString) numbers = g_string_new(NULL);
    for (guint i = 0; i < MIN(missing->len, MOST_NAMED); i++)
        append_item(numbers, ", ", "%u", g_array_index(missing, guint, i));
    if (missing->len)
        append_item(summary, "; ", "incomplete: missing shard%s %s%s of %u", plural(missing->len),
                    numbers->str, missing->len > MOST_NAMED ? " and more" : "", run->shards);
}

char *caption_counts(const Table *table) {
    GString *summary = g_string_new(NULL);
    if (table->lines->len)
        append_row_counts(summary, table);
    else
        append_case_counts(summary, table->findings);
    if (table->lines->len || run_has_base(table->run))
        append_fault_counts(summary, table->findings);
    guint unsimulated = table->findings->unsimulated;
    if (unsimulated)
        append_item(summary, "; ",
                    "Oclgrind did not run %u case%s, so local and private memory, barriers and lost updates "
                    "went unchecked",
                    unsimulated, plural(unsimulated));
    append_shards(summary, table->run);
    g_autofree char *mean = cell_ratio(table->mean_ratio, NAN, NAN);
    if (*mean)
        append_item(summary, "; ", "geometric mean %s", mean);
    g_autofree char *device = caption_device(table);
    if (*device)
        append_item(summary, "; ", "on %s", device);
    return g_string_free(summary, FALSE);
}

char *caption_summary(const Table *table) {
    static const char *const OPENINGS[] = {
        [CONCLUSION_PASS] = "Pass. ", [CONCLUSION_REVIEW] = "Review. ", [CONCLUSION_FAIL] = "Fail. "};
    g_autofree char *counts = caption_counts(table);
    return g_strconcat(table->run->kind == RUN_COMPARE ? OPENINGS[table->conclusion.kind] : "", counts, NULL);
}

static void append_known(GString *list, const char *prefix, const char *text) {
    if (text && *text)
        append_item(list, ", ", "%s%s", prefix, text);
}

static char *describe_runtime(const Provenance *side) {
    GString *text = g_string_new(NULL);
    append_known(text, "", side->runtime);
    append_known(text, "driver ", side->driver);
    for (char **setting = side->environment; *setting; setting++)
        append_known(text, "", *setting);
    return g_string_free(text, FALSE);
}

static void add_side(GStrvBuilder *notes, const Table *table, Side side, const char *runtime) {
    const Provenance *from = &table->run->sides[side];
    g_autoptr(GString) text = g_string_new(NULL);
    if (from->commit)
        g_string_printf(text, "commit %.12s%s", from->commit, from->dirty ? " with uncommitted edits" : "");
    append_known(text, "build options ", from->options);
    append_known(text, "", runtime);
    g_autofree char *note =
        g_strdup_printf("%s (%s): %s", side == SIDE_BASE ? "Base" : "Head", table->labels[side], text->str);
    if (text->len)
        g_strv_builder_add(notes, note);
}

static void add_provenance(GStrvBuilder *notes, const Table *table) {
    g_autofree char *base = describe_runtime(&table->run->sides[table_first_side(table)]);
    g_autofree char *head = describe_runtime(&table->run->sides[SIDE_HEAD]);
    gboolean is_shared = g_str_equal(base, head);
    if (run_has_base(table->run))
        add_side(notes, table, SIDE_BASE, is_shared ? NULL : base);
    add_side(notes, table, SIDE_HEAD, is_shared ? NULL : head);
    g_autofree char *note = g_strconcat("Runtime: ", head, NULL);
    if (is_shared && *head)
        g_strv_builder_add(notes, note);
}

static void add_identity(GStrvBuilder *notes, const Run *run) {
    g_autoptr(GString) note = g_string_new(NULL);
    g_string_printf(note, "Run %" G_GINT64_FORMAT, run->id);
    g_autoptr(GDateTime) start = run->started_at ? g_date_time_new_from_iso8601(run->started_at, NULL) : NULL;
    g_autofree char *time = start ? g_date_time_format(start, "%F %R %Z") : NULL;
    append_known(note, "started ", time);
    g_strv_builder_add(notes, note->str);
}

static void add_legend(GStrvBuilder *notes, const Table *table) {
    g_autofree char *times = g_strdup_printf(
        "Times are the median ± the interquartile range, by the %s.",
        table->metric == METRIC_DEVICE ? "device's clock (whole processes: the wall clock)" : "wall clock");
    g_strv_builder_add(notes, times);
    if (!run_has_base(table->run))
        return;
    g_autofree char *ratios = g_strdup_printf(
        "The ratio is %s ± %s: below 1, %s takes longer.", table->headings[2],
        table->run->kind == RUN_UNPAIRED ? "the propagated spread" : "half its 95% confidence interval",
        table->labels[SIDE_HEAD]);
    g_strv_builder_add(notes, ratios);
}

static void add_pairing_advice(GStrvBuilder *notes, const Provenance sides[SIDE_COUNT]) {
    const char *base = sides[SIDE_BASE].commit ? sides[SIDE_BASE].commit : "BASE";
    const char *head = sides[SIDE_HEAD].commit ? sides[SIDE_HEAD].commit : "HEAD";
    /* Uncommitted edits are only in the working tree, which is the default head. */
    gboolean is_dirty = sides[SIDE_HEAD].dirty;
    g_autofree char *advice = g_strdup_printf("These runs are unpaired, so the machine's drift is in every "
                                              "ratio. For a paired table with verdicts: clgauge compare "
                                              "%.12s%s%.12s",
                                              base, is_dirty ? "" : " ", is_dirty ? "" : head);
    g_strv_builder_add(notes, advice);
}

char **caption_footnotes(const Table *table) {
    g_autoptr(GStrvBuilder) notes = g_strv_builder_new();
    if (table->run->id)
        add_identity(notes, table->run);
    if (table->run->kind != RUN_CHECK)
        add_provenance(notes, table);
    if (table->lines->len)
        add_legend(notes, table);
    if (table->run->kind == RUN_UNPAIRED)
        add_pairing_advice(notes, table->run->sides);
    return g_strv_builder_end(notes);
}
