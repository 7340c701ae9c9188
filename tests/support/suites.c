#include "support/suites.h"

Bench *bench_new(void) {
    Bench *bench = g_new0(Bench, 1);
    bench->box = sandbox_new();
    sandbox_write(bench->box, "kernels/k.cl", "kernel void k() {}\n");
    return bench;
}

static void unload(Bench *bench) {
    g_clear_pointer(&bench->plan, plan_free);
    g_clear_pointer(&bench->suite, suite_free);
}

void bench_free(Bench *bench) {
    unload(bench);
    sandbox_free(bench->box);
    g_free(bench);
}

gboolean bench_try_load(Bench *bench, GError **error) {
    unload(bench);
    SuiteSource source = {bench->box->root, bench->box->root, (const char *[]){"bench", NULL}};
    bench->suite = suite_load(&source, error);
    return bench->suite != NULL;
}

void bench_load(Bench *bench, const char *text) {
    if (text)
        sandbox_write(bench->box, "bench/a.lua", text);
    g_autoptr(GError) error = NULL;
    bench_try_load(bench, &error);
    g_assert_no_error(error);
}

Plan *bench_plan(Bench *bench, const char *name) {
    g_autoptr(GError) error = NULL;
    plan_free(bench->plan);
    bench->plan = suite_plan(bench->suite, name, &error);
    g_assert_no_error(error);
    return bench->plan;
}

char *bench_wrap(const char *body) {
    return g_strdup_printf(
        "check { name = 'c', case = function() local k = kernel('../kernels/k.cl', 'k')\n%s\nend }", body);
}

Plan *bench_case(Bench *bench, const char *body) {
    g_autofree char *text = bench_wrap(body);
    bench_load(bench, text);
    return bench_plan(bench, "c");
}

char *bench_names(const Bench *bench) {
    const GPtrArray *cases = suite_cases(bench->suite);
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < cases->len; i++)
        g_string_append_printf(names, "%s%s", i ? " " : "", ((const SuiteCase *)cases->pdata[i])->name);
    return g_string_free(names, FALSE);
}
