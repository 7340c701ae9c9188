#include "support/random_run.h"

#include <math.h>
#include <string.h>

static char *any_text(GRand *random) {
    static const char *const TEXTS[] = {"", "007", "it's \"µs\"; DROP TABLE runs", "two\r\nlines", "caf\xe9"};
    const char *text = TEXTS[g_rand_int(random) % G_N_ELEMENTS(TEXTS)];
    return g_rand_boolean(random) ? g_strdup(text) : g_strdup_printf("%s%u", text, g_rand_int(random));
}

static char *optional_text(GRand *random) {
    return g_rand_int(random) % 4 ? any_text(random) : NULL;
}

static Reason *any_reason(GRand *random) {
    g_autofree char *text = any_text(random);
    Reason *reason = with_text(reason_new(g_rand_int(random) % REASON_KIND_COUNT), "buffer", text);
    reason->cause = g_rand_int(random) % LIKELY_COUNT;
    reason->next = g_rand_int(random) % 4 ? NULL : any_reason(random);
    return with_number(reason, "count", g_rand_double_range(random, -1e6, 1e12));
}

static Reason *optional_reason(GRand *random) {
    return g_rand_int(random) % 4 ? any_reason(random) : NULL;
}

static double any_number(GRand *random) {
    return g_rand_int(random) % 8 ? g_rand_double_range(random, -1e6, 1e12) : NAN;
}

static void fill_result(GRand *random, Result *result) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        result->spread[side] = (Spread){any_number(random), any_number(random)};
    result->ratio = any_number(random);
    result->low = any_number(random);
    result->high = g_rand_boolean(random) ? any_number(random) : INFINITY;
    result->verdict = g_rand_int(random) % VERDICT_COUNT;
    result->clause = g_rand_int(random) % CLAUSE_COUNT;
    result->notes = optional_reason(random);
}

static void fill_round(GRand *random, Round *round) {
    round->block = g_rand_int(random);
    round->pairs = g_rand_int(random);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        round->log_ratio[metric] = any_number(random);
        for (Side side = 0; side < SIDE_COUNT; side++) {
            round->median_ns[side][metric] = any_number(random);
            for (guint count = g_rand_int(random) % 20; count > 0; count--) {
                double sample = count % 7 ? floor(any_number(random)) : any_number(random);
                g_array_append_val(round->samples_ns[side][metric], sample);
            }
        }
    }
}

static void add_row(GRand *random, Run *run) {
    Row *row = run_add_row(run, NULL);
    row->name = any_text(random);
    row->is_process = g_rand_boolean(random);
    row->threshold_pct = any_number(random);
    row->dropped = g_rand_int(random);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        row->bytes[side] = any_number(random);
        row->flops[side] = any_number(random);
    }
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        fill_result(random, &row->results[metric]);
    for (guint count = g_rand_int(random) % 4; count > 0; count--)
        fill_round(random, row_add_round(row, g_rand_int(random) % 3));
    for (guint count = g_rand_int(random) % 3; count > 0; count--)
        fill_result(random, &row_add_phase(row, count % 2 ? "build a.cl" : "start")->result);
}

static void add_check(GRand *random, Run *run) {
    Check *check = check_new(NULL, g_rand_int(random) % SIDE_COUNT);
    g_ptr_array_add(run->checks, check);
    check->name = any_text(random);
    check->reason = optional_reason(random);
    check->repeat = optional_text(random);
    for (guint count = g_rand_int(random) % 3; count > 0; count--) {

        Fault *fault =
            check_add_fault(check, g_rand_int(random) % FAULT_KIND_COUNT, NULL, any_reason(random));
        fault->buffer = optional_text(random);
        fault->standing = g_rand_int(random) % 3;
        fault->has_index = g_rand_boolean(random);
        fault->index = (gint64)g_rand_int(random) * g_rand_int_range(random, -9, 9);
        fault->count = (gint64)g_rand_int(random) * 5;
        g_ptr_array_add(check->not_run, any_reason(random));
    }
    check->status = g_rand_int(random) % 4;
}

static void fill_side(GRand *random, Provenance *side) {
    side->label = any_text(random);
    side->dirty = g_rand_boolean(random);
    char **texts[] = {&side->commit, &side->source_hash, &side->options,
                      &side->device, &side->runtime,     &side->driver};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = optional_text(random);
    side->environment = g_environ_setenv(side->environment, "POCL_Z", side->label, TRUE);
    side->environment = g_environ_setenv(side->environment, "POCL_A", "1", TRUE);
}

Run *random_run(guint32 seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Run *run = run_new(g_rand_int(random) % 4);
    run->seed = seed;
    run->started_at = any_text(random);
    run->version = any_text(random);
    run->host = optional_text(random);
    run->metric = g_rand_int(random) % METRIC_COUNT;
    run->table_rows = g_rand_int(random);
    run->elapsed_s = any_number(random);
    fill_side(random, &run->sides[SIDE_HEAD]);
    if (run_has_base(run))
        fill_side(random, &run->sides[SIDE_BASE]);
    for (guint count = g_rand_int(random) % 30; count > 0; count--) {
        add_row(random, run);
        add_check(random, run);
    }
    return run;
}

#define same_integer(field) g_assert_cmpint(a->field, ==, b->field)
#define same_text(field) g_assert_cmpstr(a->field, ==, b->field)
#define same_number(field) g_assert_true(a->field == b->field || (isnan(a->field) && isnan(b->field)))

#define same_reasons(field) assert_same_reasons(a->field, b->field)

static void assert_same_reasons(const Reason *a, const Reason *b) {
    for (; a && b; a = a->next, b = b->next) {
        same_integer(kind);
        same_integer(cause);
        g_assert_true(json_equal(a->facts, b->facts));
    }
    g_assert_true(a == b);
}

static void assert_same_result(const Result *a, const Result *b) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        same_number(spread[side].median_ns);
        same_number(spread[side].iqr_ns);
    }
    same_number(ratio);
    same_number(low);
    same_number(high);
    same_integer(verdict);
    same_integer(clause);
    same_reasons(notes);
}

static void assert_same_round(const Round *a, const Round *b, LoadDepth depth) {
    same_integer(number);
    same_integer(block);
    same_integer(pairs);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        same_number(log_ratio[metric]);
        for (Side side = 0; side < SIDE_COUNT; side++) {
            same_number(median_ns[side][metric]);
            const GArray *saved = a->samples_ns[side][metric];
            const GArray *loaded = b->samples_ns[side][metric];
            g_assert_cmpuint(loaded->len, ==, depth == LOAD_SAMPLES ? saved->len : 0);
            g_assert_true(!loaded->len ||
                          memcmp(saved->data, loaded->data, loaded->len * sizeof(double)) == 0);
        }
    }
}

static void assert_same_row(const Row *a, const Row *b, LoadDepth depth) {
    same_text(name);
    same_integer(is_process);
    same_number(threshold_pct);
    same_integer(dropped);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        same_number(bytes[side]);
        same_number(flops[side]);
    }
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        assert_same_result(&a->results[metric], &b->results[metric]);
    same_integer(rounds->len);
    for (guint i = 0; i < a->rounds->len; i++)
        assert_same_round(a->rounds->pdata[i], b->rounds->pdata[i], depth);
    same_integer(phases->len);
    for (guint i = 0; i < a->phases->len; i++) {
        const Phase *saved = a->phases->pdata[i];
        const Phase *loaded = b->phases->pdata[i];
        g_assert_cmpstr(saved->name, ==, loaded->name);
        assert_same_result(&saved->result, &loaded->result);
    }
}

static void assert_same_fault(const Fault *a, const Fault *b) {
    same_integer(kind);
    same_integer(standing);
    same_text(buffer);
    same_integer(has_index);
    same_integer(index);
    same_integer(count);
    same_reasons(reason);
}

static void assert_same_check(const Check *a, const Check *b) {
    same_text(name);
    same_integer(side);
    same_integer(status);
    same_reasons(reason);
    same_text(repeat);
    same_integer(faults->len);
    for (guint i = 0; i < a->faults->len; i++)
        assert_same_fault(a->faults->pdata[i], b->faults->pdata[i]);
    same_integer(not_run->len);
    for (guint i = 0; i < a->not_run->len; i++)
        same_reasons(not_run->pdata[i]);
}

static void assert_same_side(const Provenance *a, const Provenance *b) {
    same_text(label);
    same_text(commit);
    same_integer(dirty);
    same_text(source_hash);
    same_text(options);
    same_text(device);
    same_text(runtime);
    same_text(driver);
    g_assert_true(g_strv_equal((const char *const *)a->environment, (const char *const *)b->environment));
}

void assert_same_run(const Run *a, const Run *b, LoadDepth depth) {
    same_integer(kind);
    same_text(started_at);
    same_text(version);
    same_text(host);
    same_integer(seed);
    same_integer(metric);
    same_integer(table_rows);
    same_number(elapsed_s);
    for (Side side = 0; side < SIDE_COUNT; side++)
        assert_same_side(&a->sides[side], &b->sides[side]);
    same_integer(rows->len);
    for (guint i = 0; i < a->rows->len; i++)
        assert_same_row(a->rows->pdata[i], b->rows->pdata[i], depth);
    same_integer(checks->len);
    for (guint i = 0; i < a->checks->len; i++)
        assert_same_check(a->checks->pdata[i], b->checks->pdata[i]);
}
