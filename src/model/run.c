#include "model/run.h"

#include <math.h>

const char *const METRIC_NAMES[] = {"device", "wall", NULL};
const char *const RUN_KIND_NAMES[] = {"run", "compare", "check", "unpaired", NULL};

static const Result NO_RESULT = {{{NAN, NAN}, {NAN, NAN}}, NAN, NAN, NAN, VERDICT_NONE, CLAUSE_UNKNOWN, NULL};

void round_free(Round *round) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            g_array_unref(round->samples_ns[side][metric]);
    g_free(round);
}

static void phase_free(gpointer data) {
    Phase *phase = data;
    g_free(phase->name);
    reasons_free(phase->result.notes);
    g_free(phase);
}

void row_free(Row *row) {
    g_free(row->name);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        reasons_free(row->results[metric].notes);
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

Run *run_new(RunKind kind) {
    Run *run = g_new0(Run, 1);
    run->kind = kind;
    run->missing_shards = g_array_new(FALSE, FALSE, sizeof(guint));
    run->rows = g_ptr_array_new_with_free_func((GDestroyNotify)row_free);
    run->checks = g_ptr_array_new_with_free_func((GDestroyNotify)check_free);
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

Row *row_new(const char *name) {
    Row *row = g_new0(Row, 1);
    row->name = g_strdup(name);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        row->results[metric] = NO_RESULT;
    row->rounds = g_ptr_array_new_with_free_func((GDestroyNotify)round_free);
    row->phases = g_ptr_array_new_with_free_func(phase_free);
    return row;
}

Row *run_add_row(Run *run, const char *name) {
    Row *row = row_new(name);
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

void row_add_note(Row *row, Reason *note) {
    reasons_add(&row->results[METRIC_DEVICE].notes, reasons_copy(note));
    reasons_add(&row->results[METRIC_WALL].notes, note);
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

const Check *run_find_check(const Run *run, const char *name, Side side) {
    for (guint i = 0; i < run->checks->len; i++) {
        const Check *check = run->checks->pdata[i];
        if (check->side == side && g_str_equal(check->name, name))
            return check;
    }
    return NULL;
}
