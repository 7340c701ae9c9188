#include "model/run.h"

#include <math.h>

const char *const METRIC_NAMES[] = {"device", "wall", NULL};
const char *const RUN_KIND_NAMES[] = {"run", "compare", "check", "unpaired", NULL};

static const Result NO_RESULT = {{{NAN, NAN}, {NAN, NAN}}, NAN, NAN, NAN, VERDICT_NONE, NULL};

void round_free(Round *round) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            g_array_unref(round->samples_ns[side][metric]);
    g_free(round);
}

static void free_round(gpointer round) {
    round_free(round);
}

static void phase_free(gpointer data) {
    Phase *phase = data;
    g_free(phase->name);
    g_free(phase->result.note);
    g_free(phase);
}

static void row_free(gpointer data) {
    Row *row = data;
    g_free(row->name);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        g_free(row->results[metric].note);
    g_ptr_array_unref(row->rounds);
    g_ptr_array_unref(row->phases);
    g_free(row);
}

static void provenance_clear(Provenance *side) {
    g_free(side->label);
    g_free(side->commit);
    g_free(side->source_hash);
    g_free(side->options);
    g_free(side->device);
    g_free(side->runtime);
    g_free(side->driver);
    g_strfreev(side->environment);
}

static void free_check(gpointer check) {
    check_free(check);
}

Run *run_new(RunKind kind) {
    Run *run = g_new0(Run, 1);
    run->kind = kind;
    run->missing_shards = g_array_new(FALSE, FALSE, sizeof(guint));
    run->rows = g_ptr_array_new_with_free_func(row_free);
    run->checks = g_ptr_array_new_with_free_func(free_check);
    for (Side side = 0; side < SIDE_COUNT; side++)
        run->sides[side].environment = g_new0(char *, 1);
    return run;
}

void run_free(Run *run) {
    g_free(run->key);
    g_free(run->started_at);
    g_free(run->version);
    g_free(run->host);
    g_free(run->table_key);
    g_array_unref(run->missing_shards);
    for (Side side = 0; side < SIDE_COUNT; side++)
        provenance_clear(&run->sides[side]);
    g_ptr_array_unref(run->rows);
    g_ptr_array_unref(run->checks);
    g_free(run);
}

Row *run_add_row(Run *run, const char *name) {
    Row *row = g_new0(Row, 1);
    row->name = g_strdup(name);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        row->results[metric] = NO_RESULT;
    row->rounds = g_ptr_array_new_with_free_func(free_round);
    row->phases = g_ptr_array_new_with_free_func(phase_free);
    g_ptr_array_add(run->rows, row);
    return row;
}

Round *round_new(guint number) {
    Round *round = g_new0(Round, 1);
    round->number = number;
    round->block = 1;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        round->log_ratio[metric] = NAN;
        for (Side side = 0; side < SIDE_COUNT; side++) {
            round->samples_ns[side][metric] = g_array_new(FALSE, FALSE, sizeof(double));
            round->median_ns[side][metric] = NAN;
        }
    }
    return round;
}

Round *row_add_round(Row *row, guint number) {
    Round *round = round_new(number);
    g_ptr_array_add(row->rounds, round);
    return round;
}

Phase *row_add_phase(Row *row, const char *name) {
    Phase *phase = g_new0(Phase, 1);
    phase->name = g_strdup(name);
    phase->result = NO_RESULT;
    g_ptr_array_add(row->phases, phase);
    return phase;
}

void result_add_note(Result *result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *earlier = result->note;
    result->note = earlier ? g_strjoin("; ", earlier, note, NULL) : g_steal_pointer(&note);
}

void row_add_note(Row *row, const char *note) {
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        result_add_note(&row->results[metric], "%s", note);
}

void row_set_verdict(Row *row, Verdict verdict) {
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        row->results[metric].verdict = verdict;
}

gboolean row_lacks_timestamps(const Row *row, Metric metric) {
    const Result *result = &row->results[metric];
    gboolean base = isnan(result->spread[SIDE_BASE].median_ns);
    gboolean head = isnan(result->spread[SIDE_HEAD].median_ns);
    return row->dropped && (result->verdict == VERDICT_UNSURE ? base || head : base && head);
}

gboolean run_next_case(const Run *run, guint *position, const Check *checks[SIDE_COUNT]) {
    checks[SIDE_BASE] = checks[SIDE_HEAD] = NULL;
    const char *name = NULL;
    for (; *position < run->checks->len; ++*position) {
        const Check *check = run->checks->pdata[*position];
        if (name && !g_str_equal(name, check->name))
            break;
        name = check->name;
        checks[check->side] = check;
    }
    return name != NULL;
}
