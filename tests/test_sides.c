/* Each side of a comparison gets its own files: generated, ignored, named by absolute paths, or borrowed. */
#include "support/project.h"

#define SURELY " --filter spin/1000 --threshold 100 --format json"

/* The project's header is ignored, and the script `generate` makes it from the committed file `work`. */
static Sandbox *generated_project(void) {
    Sandbox *box = sandbox_new();
    project_write(box, ".");
    sandbox_write(box, ".gitignore", "work.h\n");
    sandbox_write(box, "work", "50");
    sandbox_write(box, "generate", "echo \"#define WORK $(cat work)\" >kernels/work.h\n");
    sandbox_commit(box, "first");
    return box;
}

static void test_ignored_files(void) {
    g_autoptr(Sandbox) box = generated_project();
    sandbox_expect(box, 2, "clgauge compare");
    assert_contains(box->err, "needs kernels/work.h, which git ignores");
    assert_contains(box->err, "--build");
    sandbox_write(box, ".gitignore", "spin.cl\n");
    sandbox_expect(box, 0, "git rm -q --cached kernels/spin.cl");
    sandbox_commit(box, "the kernel is generated");
    sandbox_expect(box, 2, "clgauge compare");
    assert_contains(box->err, "needs kernels/spin.cl, which git ignores");
}

static void test_build_option(void) {
    g_autoptr(Sandbox) box = generated_project();
    sandbox_write(box, "work", "2000");
    sandbox_expect(box, 1, "clgauge compare --build 'sh generate'" SURELY);
    assert_verdict(box, "spin/1000", "slower");
    sandbox_expect(box, 2, "touch new && clgauge compare --build 'test -e new || { echo no luck; false; }'");
    assert_contains(box->err, "base");
    assert_contains(box->err, "no luck");
}

static void test_build_in_the_suite(void) {
    g_autoptr(Sandbox) box = generated_project();
    sandbox_expect(box, 0, "sed -i '1i build \"sh generate\"' bench/spin.lua");
    sandbox_commit(box, "declared");
    sandbox_write(box, "work", "2000");
    sandbox_expect(box, 1, "clgauge compare" SURELY);
    assert_verdict(box, "spin/1000", "slower");
    sandbox_commit(box, "slow");
    sandbox_expect(box, 1, "clgauge track HEAD~1.. --fail-on slower" SURELY);
    sandbox_write(box, "bench/spin.lua", "check { name = 'late', case = function() build 'true' end }");
    sandbox_expect(box, 2, "clgauge check");
    assert_contains(box->err, "move it to the top level");
}

/* The pull request that adds build() has a base whose suite lacks the call. */
static void test_build_is_new(void) {
    g_autoptr(Sandbox) box = generated_project();
    sandbox_write(box, "work", "2000");
    sandbox_expect(box, 2, "sed -i '1i build \"sh generate\"' bench/spin.lua && clgauge compare" SURELY);
    assert_contains(box->err, "needs kernels/work.h");
}

static void test_absolute_include(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    sandbox_expect(box, 0, "mkdir include && mv kernels/work.h include");
    sandbox_commit(box, "first");
    sandbox_write(box, "include/work.h", "#define WORK 2000\n");
    sandbox_expect(
        box, 1,
        "clgauge compare main --base-options \"-I$PWD/include\" --head-options \"-I$PWD/include\"" SURELY);
    assert_verdict(box, "spin/1000", "slower");
}

static void test_absolute_argument(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "app", "exec '" BINARY_DIR "/tests/host' $(cat \"${1#--steps=}\")\n");
    sandbox_write(box, "steps", "add:2");
    sandbox_commit(box, "first");
    sandbox_write(box, "steps", "add:5");
    static const char *const PREFIXES[] = {"", "--steps="};
    for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES); i++) {
        sandbox_expect(
            box, 0, "clgauge compare --budget 0.001 --fail-on fault --format json -- sh app %s\"$PWD/steps\"",
            PREFIXES[i]);
        assert_contains(json_get_text(sandbox_row(box, "sh/add"), "note"), "launches changed from 2 to 5");
    }
}

static void test_suite_of_the_working_tree(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    sandbox_write(box, ".gitignore", "bench\n");
    sandbox_commit(box, "first");
    project_set_work(box, ".", 2000);
    sandbox_commit(box, "slow");
    project_set_work(box, ".", 50);
    sandbox_expect(box, 1, "clgauge compare HEAD~1 HEAD" SURELY);
    assert_verdict(box, "spin/1000", "slower");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sides/ignored-files", test_ignored_files);
    g_test_add_func("/sides/build-option", test_build_option);
    g_test_add_func("/sides/build-in-the-suite", test_build_in_the_suite);
    g_test_add_func("/sides/build-is-new", test_build_is_new);
    g_test_add_func("/sides/absolute-include", test_absolute_include);
    g_test_add_func("/sides/absolute-argument", test_absolute_argument);
    g_test_add_func("/sides/suite-of-the-working-tree", test_suite_of_the_working_tree);
    return g_test_run();
}
