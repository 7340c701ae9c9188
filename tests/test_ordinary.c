/* Files and places as people really have them give the result of clean ones, and limits refuse quickly. */
#include "support/project.h"

#define COMPARE "clgauge compare --filter spin/4000 --threshold 100 --format json"

/* The head differs from the committed base in its header alone, so a stale or wrong header shows as `same`.
 */
static void assert_sees_header(Sandbox *box, const char *command) {
    sandbox_expect(box, 1, "%s", command);
    assert_verdict(box, "spin/4000", "slower");
}

static void commit_then_slow_down(Sandbox *box, const char *header) {
    sandbox_commit(box, "first");
    sandbox_expect(box, 0, "sed -i --follow-symlinks 's/WORK 50/WORK 1000/' '%s'", header);
}

static void test_saved_on_windows(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    sandbox_expect(box, 0,
                   "export LC_ALL=C; sed -i '1i // r\\xe9sum\\xe9, in Latin-1' kernels/* && sed -i '1i -- "
                   "naïve' bench/* && "
                   "sed -i 's/$/\\r/; 1s/^/\\xef\\xbb\\xbf/' kernels/* bench/*");
    commit_then_slow_down(box, "kernels/work.h");
    assert_sees_header(box, COMPARE);
}

static void test_spaces_and_accents(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, "mon dépôt");
    sandbox_expect(
        box, 0,
        "cd mon* && mv kernels 'mes noyaux é' && sed -i 's|kernels|mes noyaux é|' bench/spin.lua && "
        "git init -qb main && git add . && git commit -qm first && sed -i s/50/1000/ mes*/work.h && "
        "mkdir \"$TMPDIR/a b\"");
    assert_sees_header(box, "cd mon*/mes* && LC_ALL=C TMPDIR=\"$TMPDIR/a b\" " COMPARE
                            " --db 'résultats 1/a b.db'");
}

static void test_symbolic_links(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, "real");
    sandbox_expect(box, 0,
                   "mkdir kernels && ln -s real/bench bench && ln -s ../real/kernels/spin.cl kernels/ && ln "
                   "-s project ../link");
    commit_then_slow_down(box, "real/kernels/work.h");
    assert_sees_header(box, "cd ../link && " COMPARE " --suite \"$PWD/bench\"");
}

static void test_decimal_comma(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    commit_then_slow_down(box, "kernels/work.h");
    sandbox_expect(box, 0, "localedef -i de_DE -f UTF-8 \"$TMPDIR/de_DE.UTF-8\"");
    sandbox_expect(box, 0, "LOCPATH=$TMPDIR LC_ALL=de_DE.UTF-8 env printf %%.1f 1");
    g_assert_cmpstr(box->out, ==, "1,0");
    assert_sees_header(box, "LOCPATH=$TMPDIR LC_ALL=de_DE.UTF-8 " COMPARE " --threshold 99.5");
    g_assert_cmpfloat(json_get_number(sandbox_row(box, "spin/4000"), "threshold_pct"), ==, 99.5);
    sandbox_expect(box, 0, "export LOCPATH=$TMPDIR LC_ALL=de_DE.UTF-8; clgauge plot && clgauge report");
    assert_contains(box->out, " 0.");
}

static void test_read_only_checkout(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    commit_then_slow_down(box, "kernels/work.h");
    /* Root could write all the same, so it is the listing that shows that nothing was. */
    sandbox_expect(box, 0, "chmod -R a-w . && find . -printf '%%p %%s %%T@\\n' > ../before");
    assert_sees_header(box, COMPARE " --db ../elsewhere.db");
    sandbox_expect(box, 0, "find . -printf '%%p %%s %%T@\\n' | cmp - ../before");
}

static void test_limits(void) {
#ifdef __SANITIZE_ADDRESS__
    g_test_skip("AddressSanitizer needs more address space than the limit leaves");
#else
    static const char *const CASES[][2] = {
        {"local t = {} for i = 1, 1e12 do t[i] = ('x'):rep(1 << 20) .. i end", "MiB"},
        {"local v = {} for i = 1, 1000 do v[i] = i end check { name = 'c', axes = { { a = v }, { b = v }, { "
         "c = v } }, case = print }",
         "100000"},
        {"check { name = 'c', case = function() output('y', Float64, 1 << 50) end }", "16 GiB"},
        {"os.exit(0)", "bench/a.lua:1"},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        sandbox_write(box, "bench/a.lua", CASES[i][0]);
        sandbox_expect(box, 2, "ulimit -v 2000000 -t 30; clgauge list");
        assert_contains(box->err, CASES[i][1]);
    }
    sandbox_expect(
        box, 2,
        "truncate -s 20G big.json; ulimit -v 2000000 -t 30; clgauge comment --dry-run --from big.json");
    assert_contains(box->err, "32 MiB");
    project_write(box, "small");
    sandbox_expect(box, 0,
                   "cd small; ulimit -v 4000000; POCL_MAX_PTHREAD_COUNT=2 MALLOC_ARENA_MAX=2 clgauge check");
    sandbox_write(box, "bench/a.lua",
                  "check { name = 'large', case = function()\n"
                  "  launch(kernel({ source = 'kernel void k(global int *y) {}' }, 'k'), { range = 1 },\n"
                  "    scratch('y', Int32, 2^30))\n"
                  "end }");
    sandbox_expect(
        box, 2, "ulimit -v 4000000; POCL_MAX_PTHREAD_COUNT=2 MALLOC_ARENA_MAX=2 clgauge check --format json");
    g_assert_cmpstr(json_get_text(sandbox_check(box, "large", NULL), "status"), ==, "skipped");
#endif
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ordinary/saved-on-windows", test_saved_on_windows);
    g_test_add_func("/ordinary/spaces-and-accents", test_spaces_and_accents);
    g_test_add_func("/ordinary/symbolic-links", test_symbolic_links);
    g_test_add_func("/ordinary/decimal-comma", test_decimal_comma);
    g_test_add_func("/ordinary/read-only-checkout", test_read_only_checkout);
    g_test_add_func("/ordinary/limits", test_limits);
    return g_test_run();
}
