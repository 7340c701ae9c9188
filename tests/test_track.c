/* clgauge track, on real commits and a real device. */
#include "support/tracked.h"

#define ROW "spin/1000"

static Sandbox *start_project(void) {
    Sandbox *box = sandbox_new();
    project_write(box, ".");
    commit_tagged(box, "first");
    return box;
}

static void test_steps_and_bridges(void) {
    g_autoptr(Sandbox) box = start_project();
    commit_notes(box, "notes");
    commit_work(box, "slow", 400);
    sandbox_write(box, "kernels/work.h", "this does not compile\n");
    commit_tagged(box, "broken");
    commit_notes(box, "still");
    commit_work(box, "reverted", 400);
    sandbox_expect(box, 0, "cp bench/spin.lua .git/spin.lua && echo 'not Lua' >> bench/spin.lua");
    commit_tagged(box, "bad-suite");
    sandbox_expect(box, 0, "cp .git/spin.lua bench/spin.lua");
    commit_work(box, "fast", 50);
    sandbox_write(box, "kernels/work.h", "an edit that is not committed\n");
    for (int pass = 0; pass < 2; pass++) {
        sandbox_expect(box, 0, "clgauge track first..HEAD" ONE_ROW);
        assert_points(box, ROW, ". = slower failed failed = failed faster");
        assert_events(box, ROW, "step@slow untimed@still untimed@bad-suite step@fast");
        g_assert_cmpfloat(tracked_index(box, ROW, 1), ==, 1);
        g_assert_cmpfloat(tracked_index(box, ROW, 2), >, 3);
        g_assert_cmpfloat(tracked_index(box, ROW, 5), ==, tracked_index(box, ROW, 2));
        g_assert_cmpint(*box->err == '\0', ==, pass);
    }
    g_autofree char *hash = g_strconcat(json_get_text(tracked_point(box, ROW, 2), "commit"), "\n", NULL);
    sandbox_expect(box, 0, "git rev-parse slow");
    g_assert_cmpstr(box->out, ==, hash);
    g_assert_cmpint(stored_number(box, "SELECT count(DISTINCT commit_hash) FROM sides WHERE side = 'head'"),
                    ==, 4);
    sandbox_expect(box, 0, "git status --porcelain");
    g_assert_cmpstr(box->out, ==, " M kernels/work.h\n");
}

static void write_cases(Sandbox *box, const char *cases) {
    g_autofree char *suite = g_strconcat(
        "local function spin(name, n, group, fill)\n"
        "  benchmark { name = 'spin/' .. name, case = function()\n"
        "    local y = inout('y', Int32, n, fill or 0)\n"
        "    launch(kernel('../kernels/spin.cl', 'spin'), { range = n, workgroup = group }, y, n)\n"
        "    expect(y, function(i) return 2 * i end)\n"
        "  end }\n"
        "end\n",
        cases, NULL);
    sandbox_write(box, "bench/spin.lua", suite);
}

static void test_suite_edits(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    write_cases(box, "spin('a', 640, 64) spin('b', 640, 64, function(i) return i end)");
    commit_tagged(box, "first");
    write_cases(box, "spin('a', 640, 32) spin('b', 640, 64, function(k) return k + 0 end)");
    commit_tagged(box, "group");
    write_cases(box, "spin('a', 6400, 32) spin('b', 640, 64, function(i) return -i end) spin('c', 64, 64)");
    commit_tagged(box, "work");
    write_cases(box, "spin('a', 6400, 32) spin('c', 64, 64, 'a mistake')");
    commit_tagged(box, "gone");
    write_cases(box, "spin('a', 6400, 32, function() error('late') end) spin('c', 64, 32)");
    commit_tagged(box, "late");
    sandbox_expect(box, 1, "clgauge track" QUICKLY " --threshold 300");
    sandbox_expect(box, 0, "clgauge track" QUICKLY " --fail-on never");
    assert_points(box, "spin/a", ". . . = failed");
    assert_events(box, "spin/a", "workload@work untimed@late");
    g_assert_cmpfloat(tracked_index(box, "spin/a", 2), ==, tracked_index(box, "spin/a", 1));
    assert_points(box, "spin/b", ". = . removed");
    assert_events(box, "spin/b", "workload@work untimed@gone");
    assert_points(box, "spin/c", "added failed .");
}

static void write_callbacks(Sandbox *box, const char *fill, const char *promise) {
    g_autofree char *suite = g_strdup_printf(
        "-- It doesn't read(much).\n"
        "benchmark { name = '" ROW "', case = function()\n"
        "  local y = inout('y', Int32, 1000, %s)\n"
        "  launch(kernel('../kernels/spin.cl', 'spin'), { range = 1000, workgroup = 64 }, y, 1000)\n"
        "  %s\n"
        "end }\n",
        fill, promise);
    sandbox_write(box, "bench/spin.lua", suite);
}

static void test_changed_promises(void) {
    g_autoptr(Sandbox) box = start_project();
    sandbox_expect(box, 0, "sed -i 's/return 2 \\* i/return i + i/' bench/spin.lua");
    commit_tagged(box, "reworded");
    sandbox_expect(box, 0, "sed -i 's/return i + i/return i/' bench/spin.lua");
    commit_tagged(box, "wrong");
    commit_notes(box, "notes");
    sandbox_expect(box, 1, "clgauge track" ONE_ROW);
    sandbox_expect(box, 0, "sed -i 's/expect.*/verify(y, function(r) return r[1] == 2 end)/' bench/spin.lua");
    commit_tagged(box, "mended");
    sandbox_expect(box, 0, "sed -i 's/== 2/== 3/' bench/spin.lua");
    commit_tagged(box, "refused");
    sandbox_expect(box, 1, "clgauge track" ONE_ROW);
    assert_points(box, ROW, ". = failed failed = failed");
    g_assert_cmpfloat(tracked_index(box, ROW, 4), ==, 1);
    sandbox_expect(box, 0, "clgauge history --format html");
    assert_contains(box->out, "0 creeps, 1 still failing");
    assert_contains(box->out, "<tr class=\"changed\">");
    g_assert_cmpint(stored_number(box, "SELECT count(*) FROM runs"), ==, 1);
}

static void test_files_of_callbacks(void) {
    /* A promise, the file that it reads, and what that holds before the factor. */
    static const char *const CASES[][3] = {
        {"expect(y, function(i) return i * read('two') end)", "bench/two", ""},
        {"verify(y, function(r) return r[1] == 0 + read('../' .. 'two') end)", "two", ""},
        {"expect(y, function(i) return i * require 'lib.two' end)", "bench/lib/two.lua", "return "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Sandbox) box = sandbox_new();
        project_write(box, ".");
        write_callbacks(box, "0", CASES[i][0]);
        sandbox_expect(box, 0, "mkdir bench/lib && echo %s2 > %s", CASES[i][2], CASES[i][1]);
        commit_tagged(box, "first");
        commit_notes(box, "before");
        sandbox_expect(box, 0, "sed -i s/2/3/ %s", CASES[i][1]);
        commit_tagged(box, "wrong");
        commit_notes(box, "after");
        sandbox_expect(box, 1, "clgauge track" ONE_ROW);
        assert_points(box, ROW, ". = failed failed");
        sandbox_expect(
            box, 0, "clgauge bisect first after --filter " ROW " | grep \"$(git rev-parse --short wrong)\"");
    }
}

static void test_file_of_a_fill(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    write_callbacks(box, "function() return tonumber(read \"start\") end", "");
    sandbox_write(box, "bench/start", "1");
    commit_tagged(box, "first");
    commit_notes(box, "notes");
    sandbox_write(box, "bench/start", "2");
    commit_tagged(box, "other");
    sandbox_expect(box, 0, "clgauge track" ONE_ROW);
    assert_events(box, ROW, "workload@other");
    assert_lacks(box->err, "notes");
}

static void test_fail_on_slower(void) {
    g_autoptr(Sandbox) box = start_project();
    commit_work(box, "slow", 400);
    sandbox_expect(box, 1, "clgauge track --fail-on slower" ONE_ROW);
    sandbox_expect(box, 0, "clgauge track first.." ONE_ROW);
    commit_work(box, "fast", 50);
    sandbox_expect(box, 0, "clgauge track --fail-on slower" ONE_ROW);
}

static void test_history_of_a_device(void) {
    g_autoptr(Sandbox) box = start_project();
    sandbox_expect(box, 0, "clgauge track --device cpu" QUICKLY);
    stored_number(box, "UPDATE series SET device = 'Far GPU', hardware = 'Far GPU' WHERE name = '" ROW "'");
    sandbox_expect(box, 0, "OCL_ICD_VENDORS=/nowhere clgauge history --device far --format json");
    g_assert_true(tracked_series(box, ROW) && !tracked_series(box, "spin/4000"));
    sandbox_expect(box, 0, "clgauge history --device cpu --format json");
    g_assert_true(!tracked_series(box, ROW) && tracked_series(box, "spin/4000"));
    sandbox_expect(box, 2, "clgauge history --device nothing");
    assert_contains(box->err, "no tracked device has \"nothing\"");
}

/* Without expect() a case is held to the results before, and a change of them fails just the range that has
 * it. */
static void test_changed_results(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    sandbox_expect(box, 0, "sed -i /expect/d bench/spin.lua");
    commit_tagged(box, "first");
    sandbox_expect(box, 0, "sed -i 's/2 \\* i/3 * i/' kernels/spin.cl");
    commit_tagged(box, "triple");
    commit_work(box, "slow", 400);
    sandbox_expect(box, 1, "clgauge track" ONE_ROW);
    assert_events(box, ROW, "restart@triple step@slow");
    assert_contains(box->err, "triple: 1 with other results\n");
    assert_contains(box->err, "wrong-value in y");
    commit_notes(box, "later");
    sandbox_expect(box, 0, "clgauge track" ONE_ROW);
    sandbox_expect(box, 0, "clgauge history");
    assert_contains(box->out, "stays level (its results changed)");
}

static void test_what_is_checked_out(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    sandbox_expect(box, 0,
                   "sed -i '1a #if __has_include(\"more/work.h\")\\n#include \"more/work.h\"\\n#endif' "
                   "kernels/spin.cl");
    commit_tagged(box, "first");
    sandbox_write(box, "docs/new.md", "new");
    commit_tagged(box, "added");
    commit_notes(box, "notes");
    sandbox_write(box, "kernels/more/work.h", "#undef WORK\n#define WORK 400\n");
    commit_tagged(box, "found");
    commit_notes(box, "last");
    sandbox_expect(box, 0, "GIT_TRACE=$PWD/.git/trace clgauge track" ONE_ROW);
    assert_points(box, ROW, ". = = slower =");
    sandbox_expect(box, 1, "grep \"read-tree.*$(git rev-parse added)\" .git/trace");
    sandbox_expect(box, 0, "grep \"read-tree.*$(git rev-parse found)\" .git/trace");
}

static void test_anchor(void) {
    g_autoptr(Sandbox) box = start_project();
    commit_work(box, "a", 100);
    commit_work(box, "b", 200);
    sandbox_expect(box, 0, "clgauge track" ONE_ROW " --threshold 600");
    commit_work(box, "c", 400);
    commit_work(box, "d", 800);
    commit_work(box, "e", 1600);
    commit_notes(box, "notes");
    sandbox_expect(box, 0, "clgauge track" ONE_ROW " --threshold 600");
    assert_points(box, ROW, ". . . . . . =");
    assert_events(box, ROW, "creep@notes");
    g_assert_cmpfloat(tracked_index(box, ROW, 6), >, 7);
    commit_notes(box, "more");
    sandbox_expect(box, 0, "clgauge track" ONE_ROW " --threshold 600");
    g_assert_cmpstr(box->err, ==, "");
}

static void test_resume_after_kill(void) {
    g_autoptr(Sandbox) box = start_project();
    commit_work(box, "slow", 400);
    commit_work(box, "fast", 50);
    commit_work(box, "again", 400);
    sandbox_expect(box, 0,
                   "mkfifo .git/news; clgauge track" ONE_ROW " 2> .git/news & "
                   "{ read -r one; read -r two; kill -KILL $!; } < .git/news; wait; true");
    sandbox_expect(box, 0, "clgauge track" ONE_ROW);
    assert_points(box, ROW, ". slower faster slower");
    assert_lacks(box->err, " first:");
}

static void test_rewritten_history(void) {
    g_autoptr(Sandbox) box = start_project();
    commit_notes(box, "kept");
    commit_work(box, "dropped", 400);
    sandbox_expect(box, 0, "clgauge track" ONE_ROW " && git reset --quiet --hard kept");
    commit_notes(box, "instead");
    sandbox_expect(box, 0, "clgauge track" ONE_ROW);
    assert_points(box, ROW, ". = =");
    sandbox_expect(box, 0, "clgauge track dropped" ONE_ROW);
    assert_points(box, ROW, ". = slower");
    g_assert_cmpstr(box->err, ==, "");
}

static void test_ranges_in_any_order(void) {
    g_autoptr(Sandbox) box = start_project();
    commit_notes(box, "a");
    commit_work(box, "slow", 400);
    commit_notes(box, "b");
    commit_notes(box, "c");
    sandbox_expect(box, 0, "clgauge track b.. --filter " ROW " --format json");
    assert_points(box, ROW, ". =");
    sandbox_expect(box, 0, "clgauge track first..a" QUICKLY);
    assert_points(box, ROW, ". = slower =");
    assert_points(box, "spin/4000", ". = slower");
    sandbox_expect(box, 0, "clgauge track first..c" QUICKLY);
    assert_points(box, ROW, ". = slower = =");
    assert_events(box, "spin/4000", "step@slow");
}

static void test_merges_and_a_borrowed_suite(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    commit_notes(box, "empty");
    sandbox_write(box, ".git/info/exclude", "bench\n");
    project_write(box, ".");
    commit_tagged(box, "kernel");
    sandbox_expect(box, 0, "git checkout --quiet -b topic");
    commit_work(box, "inner", 400);
    sandbox_expect(box, 0, "git checkout --quiet main && git merge --quiet --no-ff -m merge topic");
    sandbox_expect(box, 0, "cd kernels && clgauge track" QUICKLY);
    assert_points(box, ROW, ". slower");
    assert_events(box, ROW, "step@merge");
}

static void test_suites_in_turn(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    sandbox_expect(box, 0, "sed \"s/name = 'spin'/name = 'spin2'/\" bench/spin.lua > bench/other.lua");
    commit_tagged(box, "first");
    for (int pass = 0; pass < 2; pass++) {
        commit_notes(box, pass ? "two" : "one");
        sandbox_expect(box, 0,
                       "for s in spin other; do clgauge track first.. --filter /1000 --suite bench/$s.lua || "
                       "exit; done");
    }
    sandbox_expect(box, 0, "clgauge history --format json");
    assert_points(box, ROW, ". = =");
    assert_points(box, "spin2/1000", ". = =");
}

static void test_loads(void) {
    g_autoptr(Sandbox) box = start_project();
    sandbox_expect(box, 0, "sed -i 's/1000, 4000/1000, 2000/' bench/spin.lua");
    commit_tagged(box, "rows");
    sandbox_write(box, "kernels/work.h", "this does not compile\n");
    commit_tagged(box, "broken");
    commit_work(box, "mended", 50);
    sandbox_expect(box, 0,
                   "clgauge track --filter time_to_load --filter cold --cold --budget 0.1 --format json");
    assert_points(box, "time_to_load", ". = failed =");
    assert_points(box, "time_to_load/cold", ". = failed =");
    commit_notes(box, "notes");
    sandbox_expect(box, 0, "clgauge track --filter load --format json");
    assert_points(box, "time_to_load", ". = failed = =");
    assert_points(box, "time_to_load/cold", ". = failed =");
}

static void test_command(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, "inner");
    sandbox_write(box, "bench/program.lua",
                  "command { name = 'program', build = 'test ! -e broken',\n"
                  "  run = { 'clgauge', 'check', '--suite', 'inner/bench', '--filter', '" ROW "' } }\n");
    commit_tagged(box, "first");
    sandbox_expect(box, 0, "git commit --quiet --allow-empty -m empty");
    sandbox_write(box, "broken", "");
    commit_tagged(box, "broken");
    sandbox_expect(box, 0, "rm broken");
    commit_notes(box, "notes");
    sandbox_expect(box, 0, "clgauge track --threshold 1000 --budget 0.1 --format json");
    assert_points(box, "program", ". = failed .");
    assert_points(box, "program/time_to_load", ". = failed .");
    assert_points(box, "program/spin", ". = failed .");
    sandbox_expect(box, 0, "clgauge bisect first broken --filter program/spin");
    assert_contains(box->out, "fail (build)");
}

static void test_shards(void) {
    g_autoptr(Sandbox) box = start_project();
    commit_work(box, "slow", 400);
    sandbox_expect(box, 0,
                   "for i in 1 2 3; do clgauge track --shard $i/3 --db .git/$i.db" QUICKLY " || exit; done");
    sandbox_expect(box, 0, "clgauge import .git/?.db && clgauge history --format json");
    assert_points(box, ROW, ". slower");
    assert_points(box, "spin/4000", ". slower");
}

static void test_empty_shard(void) {
    g_autoptr(Sandbox) box = start_project();
    sandbox_expect(box, 0, "clgauge track --shard 1/1000 --format json");
    g_autoptr(json_t) report = json_loads(box->out, 0, NULL);
    g_assert_true(json_is_array(json_object_get(report, "series")));
    g_assert_cmpuint(json_array_size(json_object_get(report, "series")), ==, 0);
}

static void test_refusals(void) {
    static const char *const CASES[][2] = {
        {"clgauge history", "`track` store them"},
        {"clgauge track second..first", "second comes after first"},
        {"clgauge track first...second", "with two dots"},
        {"clgauge track nowhere..", "unknown revision \"nowhere\""},
        {"clgauge bisect first . --filter spin", "a history is made of commits"},
        {"clgauge track --format gbench", "no form for a history"},
        {"clgauge track --suite other", "no suite at \"other\""},
        {"clgauge track --device 99", "99"},
        {"clgauge track --filter nothing", "--filter \"nothing\" matches no row"},
        {"clgauge history", "nothing is tracked"},
        {"clgauge track second..second --filter spin", "no row could be timed at any commit"},
        {"git commit -q --allow-empty -m a && git commit -q --allow-empty -m b && "
         "git clone -q --depth 1 file://$PWD .git/shallow && cd .git/shallow && "
         "clgauge track --db ../../results/clgauge.db",
         "fetch-depth: 0"},
    };
    g_autoptr(Sandbox) box = start_project();
    project_break(box, ".");
    commit_tagged(box, "second");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        sandbox_expect(box, 2, "%s", CASES[i][0]);
        assert_contains(box->err, CASES[i][1]);
    }
    g_assert_cmpint(stored_number(box, "SELECT count(*) FROM runs"), ==, 1);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/track/steps-and-bridges", test_steps_and_bridges);
    g_test_add_func("/track/suite-edits", test_suite_edits);
    g_test_add_func("/track/changed-promises", test_changed_promises);
    g_test_add_func("/track/files-of-callbacks", test_files_of_callbacks);
    g_test_add_func("/track/file-of-a-fill", test_file_of_a_fill);
    g_test_add_func("/track/fail-on-slower", test_fail_on_slower);
    g_test_add_func("/track/history-of-a-device", test_history_of_a_device);
    g_test_add_func("/track/changed-results", test_changed_results);
    g_test_add_func("/track/what-is-checked-out", test_what_is_checked_out);
    g_test_add_func("/track/anchor", test_anchor);
    g_test_add_func("/track/resume-after-kill", test_resume_after_kill);
    g_test_add_func("/track/rewritten-history", test_rewritten_history);
    g_test_add_func("/track/ranges-in-any-order", test_ranges_in_any_order);
    g_test_add_func("/track/merges-and-a-borrowed-suite", test_merges_and_a_borrowed_suite);
    g_test_add_func("/track/suites-in-turn", test_suites_in_turn);
    g_test_add_func("/track/loads", test_loads);
    g_test_add_func("/track/command", test_command);
    g_test_add_func("/track/shards", test_shards);
    g_test_add_func("/track/empty-shard", test_empty_shard);
    g_test_add_func("/track/refusals", test_refusals);
    return g_test_run();
}
