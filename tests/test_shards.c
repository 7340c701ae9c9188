/* --shard, and the one table that the shards give. */
#include "support/tracked.h"

#define COMPARE "clgauge compare --budget 0.2 --fail-on never --format json "

static size_t count_of(const Sandbox *box, const char *list) {
    return json_array_size(json_object_get(box->json, list));
}

static Sandbox *start_project(void) {
    Sandbox *box = sandbox_new();
    project_write(box, ".");
    sandbox_expect(
        box, 0,
        "sed 's/^benchmark/check/; s/name = .spin./name = \"only\"/' bench/spin.lua > bench/only.lua");
    commit_tagged(box, "base");
    commit_work(box, "head", 400);
    return box;
}

static void test_every_name_is_in_one_shard(void) {
    g_autoptr(Sandbox) box = start_project();
    for (int shards = 1; shards <= 6; shards++) {
        sandbox_expect(box, 0,
                       "for i in $(seq %d); do clgauge list --cold --shard $i/%d; done | LC_ALL=C sort",
                       shards, shards);
        g_assert_cmpstr(box->out, ==,
                        "only/1000\nonly/4000\nspin/1000\nspin/4000\ntime_to_load\ntime_to_load/cold\n");
    }
}

static void test_one_table(void) {
    g_autoptr(Sandbox) box = start_project();
    for (int shard = 1; shard <= 4; shard++) {
        sandbox_expect(box, 0, COMPARE "base head --shard %d/4 --db .git/%d.db", shard, shard);
        g_assert_cmpuint(count_of(box, "rows"), ==, shard <= 3);
        g_assert_cmpint(json_get_integer(box->json, "table_rows"), ==, 3);
        g_assert_cmpint(json_get_integer(box->json, "shard"), ==, shard);
    }
    sandbox_expect(
        box, 0, "sqlite3 .git/2.db \"UPDATE runs SET host = 'other'; UPDATE sides SET source_hash = 'x'\"");
    sandbox_expect(box, 0,
                   "clgauge import .git/1.db .git/4.db && clgauge report --format json > .git/part.json && "
                   "clgauge comment --dry-run --from .git/part.json");
    assert_contains(box->out, "incomplete: missing shards 2, 3 of 4");
    sandbox_expect(box, 0, "clgauge import .git/?.db .git/?.db");
    for (int id = 1; id <= 4; id++) {
        sandbox_expect(box, 0, "clgauge report %d --format json", id);
        g_assert_cmpuint(count_of(box, "rows"), ==, 3);
        g_assert_cmpuint(count_of(box, "checks"), ==, 8);
        assert_lacks(json_get_text(box->json, "summary"), "shard");
    }
    sandbox_expect(box, 0, "clgauge comment --dry-run");
    assert_contains(box->out, "3 rows");
    sandbox_expect(box, 0, "clgauge plot && grep -l spin/1000 plots/*.svg | xargs grep -l time_to_load");
}

static void test_strangers_stay_apart(void) {
    static const char *const OTHERS[] = {
        "head base --filter spin --shard 2/2", "base head --filter spin --shard 2/3",
        "base head --filter 000 --shard 2/2", "base head --filter spin --head-options -DX --shard 2/2"};
    g_autoptr(Sandbox) box = start_project();
    sandbox_expect(box, 0, COMPARE "base head --filter spin --shard 1/2");
    for (size_t i = 0; i < G_N_ELEMENTS(OTHERS); i++)
        sandbox_expect(box, 0, COMPARE "%s", OTHERS[i]);
    sandbox_expect(box, 0, "clgauge report 1");
    assert_contains(box->out, "missing shard 2 of 2");
}

static void test_uncommitted_edits(void) {
    g_autoptr(Sandbox) box = start_project();
    project_set_work(box, ".", 60);
    sandbox_expect(box, 0, COMPARE "--filter spin --shard 1/2 && " COMPARE "--filter spin --shard 2/2");
    project_set_work(box, ".", 70);
    sandbox_expect(box, 0, COMPARE "--filter spin --shard 2/2 > /dev/null && clgauge report");
    assert_contains(box->out, "missing shard 1 of 2");
    sandbox_expect(box, 0, "clgauge report 1");
    assert_contains(box->out, "2 rows");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/shards/every-name-is-in-one-shard", test_every_name_is_in_one_shard);
    g_test_add_func("/shards/one-table", test_one_table);
    g_test_add_func("/shards/strangers-stay-apart", test_strangers_stay_apart);
    g_test_add_func("/shards/uncommitted-edits", test_uncommitted_edits);
    return g_test_run();
}
