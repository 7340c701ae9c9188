#include "support/sample_run.h"

#include <math.h>

#include "support/random.h"

enum { ROUNDS = 5, PAIRS = 12, SIZES = 11 };

Run *sample_run(RunKind kind) {
    static const char *const LABELS[] = {"main", "c54509b"};
    static const char *const COMMITS[] = {SAMPLE_BASE_COMMIT, SAMPLE_HEAD_COMMIT};
    Run *run = run_new(kind);
    run->key = g_uuid_string_random();
    run->started_at = g_strdup("2026-01-02T03:04:05Z");
    run->version = g_strdup(CLGAUGE_VERSION);
    run->host = g_strdup("host");
    for (Side side = run_has_base(run) ? SIDE_BASE : SIDE_HEAD; side < SIDE_COUNT; side++) {
        run->sides[side].label = g_strdup(LABELS[side]);
        run->sides[side].commit = g_strdup(COMMITS[side]);
        run->sides[side].device = g_strdup("Test CPU");
        run->sides[side].runtime = g_strdup("OpenCL 3.0 PoCL");
        run->sides[side].driver = g_strdup("3.1");
    }
    return run;
}

static void fill_side(Row *row, Side side, Metric metric, double time_ns) {
    row->results[metric].spread[side] = (Spread){time_ns, time_ns / 10};
    guint64 seed = random_seed_for(side, row->name);
    for (guint i = 0; i < row->rounds->len; i++) {
        Round *round = row->rounds->pdata[i];
        round->pairs = PAIRS;
        round->median_ns[side][metric] = time_ns + i - 2;
        for (guint pair = 0; pair < PAIRS; pair++) {
            double sample_ns = rint(time_ns * (0.9 + random_unit(random_at(seed, i * PAIRS + pair)) / 5));
            g_array_append_val(round->samples_ns[side][metric], sample_ns);
        }
    }
}

Row *sample_row(Run *run, const char *name, double base_ns, double head_ns, Verdict verdict) {
    Row *row = run_add_row(run, name);
    row->threshold_pct = 2;
    for (guint i = 0; i < ROUNDS && !(isnan(base_ns) && isnan(head_ns)); i++)
        row_add_round(row, i);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        double extra_ns = metric == METRIC_WALL ? 10000 : 0;
        const double time_ns[] = {base_ns + extra_ns, head_ns + extra_ns};
        for (Side side = 0; side < SIDE_COUNT; side++)
            if (!isnan(time_ns[side]))
                fill_side(row, side, metric, time_ns[side]);
        Result *result = &row->results[metric];
        result->ratio = time_ns[SIDE_BASE] / time_ns[SIDE_HEAD];
        result->low = result->ratio - 0.004;
        result->high = result->ratio + 0.004;
        result->verdict = verdict;
    }
    return row;
}

Check *sample_check(Run *run, const char *name, Side side, CheckStatus status) {
    Check *check = check_new(name, side);
    if (status == STATUS_FAILED) {
        check_add_fault(check, FAULT_OUT_OF_BOUNDS, "y", reason_quoting(REASON_TEXT, "y[1000] was written"));
        check->repeat = g_strconcat("clgauge check --filter ", name, NULL);
    }
    if (status == STATUS_SKIPPED)
        check->reason = reason_quoting(REASON_TEXT, "no double");
    check->status = status;
    g_ptr_array_add(run->checks, check);
    return check;
}

Run *sample_comparison(guint rows) {
    Run *run = sample_run(RUN_COMPARE);
    for (guint i = 0; i < rows; i++) {
        guint size = 64U << (i % SIZES);
        guint series = i / SIZES;
        guint bits = series % 2 ? 64 : 32;
        g_autofree char *name = g_strdup_printf("kernel%u/Float%u/%u", series / 2, bits, size);
        double bytes = 3.0 * size * bits / 8;
        double time_ns = rint(2000 + 100.0 * series + bytes / 40);
        gboolean is_last = i + 1 == rows;
        Row *row = sample_row(run, name, time_ns, time_ns * (is_last ? 1.5 : 1),
                              is_last ? VERDICT_SLOWER : VERDICT_SAME);
        for (Side side = 0; side < SIDE_COUNT; side++) {
            row->bytes[side] = bytes;
            sample_check(run, name, side, STATUS_PASSED);
        }
    }
    return run;
}

static void make_awkward(char **text) {
    g_free(*text);
    *text = g_strdup(AWKWARD_TEXT);
}

Run *sample_awkward(void) {
    Run *run = sample_run(RUN_COMPARE);
    Provenance *head = &run->sides[SIDE_HEAD];
    Row *row = sample_row(run, AWKWARD_TEXT "/64", 1000, 2000, VERDICT_SLOWER);
    sample_row(run, AWKWARD_TEXT "/128", 1000, 1000, VERDICT_SAME);
    Check *check = sample_check(run, AWKWARD_TEXT, SIDE_HEAD, STATUS_FAILED);
    check_add_fault(check, FAULT_BUILD, AWKWARD_TEXT,
                    reason_quoting(REASON_TEXT, "```\n" AWKWARD_TEXT "</pre>\n\n@name"));
    g_ptr_array_add(check->not_run, reason_quoting(REASON_TEXT, AWKWARD_TEXT));
    char **texts[] = {&head->label, &head->device, &head->runtime, &head->options, &run->host};
    row->results[METRIC_DEVICE].notes = reason_quoting(REASON_TEXT, AWKWARD_TEXT);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        make_awkward(texts[i]);
    return run;
}
