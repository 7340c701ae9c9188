/* A database that version 0.1.1 wrote opens whole. tests/data/version-1.db has a plain run, a comparison with
 * faults and a changed workload, a program's rows and a tracked history; version-1.txt is what 0.1.1 printed.
 */
#include "support/sandbox.h"

#define PRINT_ALL                                                                                            \
    "{ for id in 1 2 3; do clgauge report $id --format csv; done; clgauge history --format csv; } >printed"

static Sandbox *with_old_database(void) {
    Sandbox *box = sandbox_new();
    sandbox_expect(
        box, 0,
        "mkdir results && cp \"$SOURCE_DIR/tests/data/version-1.db\" old.db && cp old.db results/clgauge.db");
    return box;
}

static void assert_whole(Sandbox *box) {
    sandbox_expect(box, 0, PRINT_ALL " && diff printed \"$SOURCE_DIR/tests/data/version-1.txt\" >&2");
    sandbox_expect(box, 0, "clgauge report 2 --format json");
    const json_t *note = json_array_get(json_object_get(sandbox_row(box, "resized"), "reasons"), 0);
    g_assert_cmpstr(json_get_text(note, "kind"), ==, "workload-changed");
    const json_t *fault = json_array_get(json_object_get(sandbox_check(box, "wrong", "head"), "faults"), 0);
    g_assert_cmpstr(json_get_text(json_array_get(json_object_get(fault, "reasons"), 0), "kind"), ==,
                    "unlike-base");
    assert_contains(json_get_text(fault, "message"), "the base has");
}

static void test_reading_changes_nothing(void) {
    g_autoptr(Sandbox) box = with_old_database();
    assert_whole(box);
    sandbox_expect(box, 0, "cmp old.db results/clgauge.db");
}

static void test_writing_migrates(void) {
    g_autoptr(Sandbox) box = with_old_database();
    sandbox_expect(box, 0, "clgauge init && clgauge run --budget 0.01 --filter starter/1000");
    sandbox_expect(box, 0, "test $(sqlite3 results/clgauge.db 'PRAGMA user_version') = 2");
    assert_whole(box);
    static const char *const VIEWS[] = {"results", "phases", "rounds", "samples", "faults", "tracked"};
    for (size_t i = 0; i < G_N_ELEMENTS(VIEWS); i++)
        sandbox_expect(
            box, 0,
            "columns=$(sqlite3 old.db \"SELECT group_concat(name) FROM pragma_table_info('%s')\") && "
            "sqlite3 results/clgauge.db \"ATTACH 'old.db' AS old; SELECT count(*) > 0 FROM old.%s; "
            "SELECT $columns FROM old.%s EXCEPT SELECT $columns FROM main.%s\" | xargs | grep -x 1",
            VIEWS[i], VIEWS[i], VIEWS[i], VIEWS[i]);
}

static void test_import(void) {
    g_autoptr(Sandbox) box = with_old_database();
    sandbox_expect(box, 0, "rm results/clgauge.db && clgauge import old.db");
    assert_whole(box);
    sandbox_expect(box, 0, "cmp old.db \"$SOURCE_DIR/tests/data/version-1.db\"");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/migration/reading-changes-nothing", test_reading_changes_nothing);
    g_test_add_func("/migration/writing-migrates", test_writing_migrates);
    g_test_add_func("/migration/import", test_import);
    return g_test_run();
}
