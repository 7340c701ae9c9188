#include "report/table.h"

#include <math.h>

#include "report/cell.h"
#include "report/order.h"
#include "report/wording.h"

static void line_free(gpointer data) {
    Line *line = data;
    for (guint i = 0; i < MOST_FIGURES; i++)
        g_free(line->figures[i]);
    g_free(line->change);
    g_free(line->note);
    g_free(line);
}

static void choose_labels(Table *table) {
    const Provenance *sides = table->run->sides;
    gboolean are_alike = g_strcmp0(sides[SIDE_BASE].label, sides[SIDE_HEAD].label) == 0;
    for (Side side = 0; side < SIDE_COUNT; side++)
        table->labels[side] = sides[side].label && !are_alike ? sides[side].label : SIDE_NAMES[side];
}

static double work_of(const Row *row, Rate rate) {
    return (rate == RATE_BYTES ? row->bytes : row->flops)[SIDE_HEAD];
}

static gboolean has_rate(const Run *run, Rate rate) {
    for (guint i = 0; i < run->rows->len; i++)
        if (work_of(run->rows->pdata[i], rate) > 0)
            return TRUE;
    return FALSE;
}

static void choose_headings(Table *table) {
    if (run_has_base(table->run)) {
        table->headings[0] = g_strdup(table->labels[SIDE_BASE]);
        table->headings[1] = g_strdup(table->labels[SIDE_HEAD]);
        table->headings[2] = g_strdup_printf("%s / %s", table->headings[0], table->headings[1]);
        table->figure_count = 3;
        table->change_heading = "change";
        return;
    }
    table->headings[0] = g_strdup(table->labels[SIDE_HEAD]);
    table->figure_count = 1;
    for (Rate rate = 0; rate < RATE_COUNT; rate++)
        if (has_rate(table->run, rate)) {
            table->rates[table->figure_count] = rate;
            table->headings[table->figure_count++] = g_strdup(rate == RATE_BYTES ? "GB/s" : "GFLOP/s");
        }
}

static void fill_comparison(Line *line) {
    const Result *result = line->result;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        line->figures[side] = cell_spread(result->spread[side]);
        line->values[side] = result->spread[side].median_ns;
    }
    line->figures[2] = cell_ratio(result->ratio, result->low, result->high);
    line->values[2] = result->ratio;
}

static void fill_rates(const Table *table, Line *line) {
    Spread spread = line->result->spread[SIDE_HEAD];
    line->figures[0] = cell_spread(spread);
    line->values[0] = spread.median_ns;
    for (guint i = 1; i < table->figure_count; i++) {
        double work = work_of(line->row, table->rates[i]);
        line->figures[i] = cell_rate(work, spread.median_ns);
        line->values[i] = rate_of(work, spread.median_ns);
    }
}

/* Why that side kept the row from being timed, or NULL. */
static char *reason_of(const Check *check) {
    if (check && check->status == STATUS_FAILED)
        return findings_name_faults(check);
    return check && check->status != STATUS_PASSED ? reasons_describe(check->reason) : NULL;
}

static void note_reasons(GString *note, const Table *table, const Check *const checks[SIDE_COUNT]) {
    g_autofree char *base = reason_of(checks[SIDE_BASE]);
    g_autofree char *head = reason_of(checks[SIDE_HEAD]);
    if (head && (!run_has_base(table->run) || g_strcmp0(base, head) == 0)) {
        append_item(note, "; ", "%s", head);
        return;
    }
    if (base)
        append_item(note, "; ", "%s: %s", table->labels[SIDE_BASE], base);
    if (head)
        append_item(note, "; ", "%s: %s", table->labels[SIDE_HEAD], head);
}

static void note_changed_phases(GString *note, const Row *row) {
    for (guint i = 0; i < row->phases->len; i++) {
        const Phase *phase = row->phases->pdata[i];
        if (!verdict_is_change(phase->result.verdict))
            continue;
        g_autofree char *change = cell_change(phase->result.verdict, phase->result.ratio);
        append_item(note, "; ", "%s: %s", phase->name, change);
    }
}

static char *note_for(const Table *table, const Line *line, GHashTable *const checks[SIDE_COUNT]) {
    g_autofree char *own = reasons_describe(line->result->notes);
    GString *note = g_string_new(own);
    Verdict verdict = line->result->verdict;
    if (verdict == VERDICT_FAILED || verdict == VERDICT_SKIPPED)
        note_reasons(note, table,
                     (const Check *[]){g_hash_table_lookup(checks[SIDE_BASE], line->row->name),
                                       g_hash_table_lookup(checks[SIDE_HEAD], line->row->name)});
    if (verdict_is_change(verdict))
        note_changed_phases(note, line->row);
    if (line->row->dropped)
        append_item(note, "; ", "%u sample%s dropped", line->row->dropped, plural(line->row->dropped));
    return g_string_free(note, FALSE);
}

static Tone tone_of(Verdict verdict) {
    if (verdict == VERDICT_SLOWER || verdict == VERDICT_FAILED)
        return TONE_BAD;
    if (verdict == VERDICT_FASTER)
        return TONE_GOOD;
    return verdict == VERDICT_SAME || verdict == VERDICT_UNPAIRED ? TONE_FAINT : TONE_PLAIN;
}

static void add_line(Table *table, const Row *row, GHashTable *const checks[SIDE_COUNT]) {
    Line *line = g_new0(Line, 1);
    line->row = row;
    line->result = &row->results[table->metric];
    Verdict verdict = line->result->verdict;
    if (run_has_base(table->run))
        fill_comparison(line);
    else
        fill_rates(table, line);
    line->change = verdict == VERDICT_NONE ? g_strdup("") : cell_change(verdict, line->result->ratio);
    line->note = note_for(table, line, checks);
    line->tone = tone_of(verdict);
    if (!table->change_heading && (*line->change || *line->note))
        table->change_heading = "note";
    table->verdicts[verdict]++;
    g_ptr_array_add(table->lines, line);
}

static void add_lines(Table *table) {
    g_autoptr(GHashTable) base_checks = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) head_checks = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTable *const checks[SIDE_COUNT] = {base_checks, head_checks};
    for (guint i = 0; i < table->run->checks->len; i++) {
        Check *check = table->run->checks->pdata[i];
        g_hash_table_insert(checks[check->side], check->name, check);
    }
    g_autoptr(GPtrArray) rows = order_rows(table->run);
    for (guint i = 0; i < rows->len; i++)
        add_line(table, rows->pdata[i], checks);
}

static double mean_ratio_of(const GPtrArray *lines) {
    double sum = 0;
    guint count = 0;
    for (guint i = 0; i < lines->len; i++) {
        double log_ratio = log(((const Line *)lines->pdata[i])->result->ratio);
        if (isfinite(log_ratio)) {
            sum += log_ratio;
            count++;
        }
    }
    return count ? exp(sum / count) : NAN;
}

Table *table_new(const Run *run, Metric metric) {
    Table *table = g_new0(Table, 1);
    table->run = run;
    table->metric = metric;
    table->lines = g_ptr_array_new_with_free_func(line_free);
    table->conclusion = run_conclusion(run, metric);
    table->findings = findings_new(run, &table->conclusion);
    choose_labels(table);
    choose_headings(table);
    add_lines(table);
    table->mean_ratio = mean_ratio_of(table->lines);
    return table;
}

void table_free(Table *table) {
    for (guint i = 0; i < MOST_FIGURES; i++)
        g_free(table->headings[i]);
    g_ptr_array_unref(table->lines);
    findings_free(table->findings);
    conclusion_clear(&table->conclusion);
    g_free(table);
}

guint row_count_pairs(const Row *row) {
    guint pairs = 0;
    for (guint i = 0; i < row->rounds->len; i++)
        pairs += ((const Round *)row->rounds->pdata[i])->pairs;
    return pairs;
}

gboolean line_is_changed(const Line *line) {
    Verdict verdict = line->result->verdict;
    return verdict_is_change(verdict) || verdict == VERDICT_FAILED || verdict == VERDICT_ADDED ||
           verdict == VERDICT_REMOVED || reasons_find(line->result->notes, REASON_WORKLOAD_CHANGED);
}

double line_rank(const Line *line) {
    static const double RANKS[VERDICT_COUNT] = {
        [VERDICT_FAILED] = 0, [VERDICT_SLOWER] = 1,  [VERDICT_FASTER] = 2, [VERDICT_REMOVED] = 3,
        [VERDICT_ADDED] = 4,  [VERDICT_SKIPPED] = 5, [VERDICT_UNSURE] = 6, [VERDICT_UNPAIRED] = 7,
        [VERDICT_SAME] = 7,   [VERDICT_NONE] = 7};
    const Result *result = line->result;
    gboolean has_size = verdict_is_change(result->verdict) && result->ratio > 0;
    return RANKS[result->verdict] + (has_size ? MIN(result->ratio, 1 / result->ratio) : 0);
}

TimeRange line_span_of_medians(const Table *table, const Line *line, Side side) {
    TimeRange span = {line->result->spread[side].median_ns, line->result->spread[side].median_ns};
    for (guint i = 0; i < line->row->rounds->len; i++) {
        double median_ns = ((const Round *)line->row->rounds->pdata[i])->median_ns[side][table->metric];
        if (median_ns > 0)
            span = (TimeRange){fmin(span.low_ns, median_ns), fmax(span.high_ns, median_ns)};
    }
    return span;
}
