/* What `cmake --install` and the Debian package give a user, away from the build. */
#include "cli/command.h"
#include "support/project.h"

static void assert_compares(Sandbox *box, const char *program) {
    project_write(box, "work");
    sandbox_expect(box, 0, "cd work && ../%s compare . . --threshold 100 --format json", program);
    assert_verdict(box, "spin/1000", "same");
}

static void test_install(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_expect(box, 0, "cmake --install '%s' --prefix \"$PWD/first\" && mv first moved", BINARY_DIR);
    assert_compares(box, "moved/bin/clgauge");
    sandbox_expect(box, 0, "cd moved/share/clgauge && ../../bin/clgauge list");
    assert_contains(box->out, "saxpy/default/Float32/64\n");
    g_autofree char *page = sandbox_read(box, "moved/share/man/man1/clgauge.1");
    for (const Command *command = COMMANDS; command->name; command++) {
        g_autofree char *heading = g_strconcat(".B \\&clgauge ", command->name, NULL);
        assert_contains(page, heading);
    }
    assert_contains(page, "\\-\\-fail\\-on WHAT");
}

static void test_package(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_expect(box, 0,
                   "cpack --config '%s/CPackConfig.cmake' -B \"$PWD\" >&2 && dpkg-deb -x clgauge_*.deb root "
                   "&& dpkg-deb -f clgauge_*.deb Depends",
                   BINARY_DIR);
    assert_contains(box->out, "pocl-opencl-icd | opencl-icd");
    assert_contains(box->out, "libsqlite3");
    assert_compares(box, "root/usr/bin/clgauge");
}

static void test_completion(void) {
    static const char *const CASES[][2] = {
        {"compa", "compare\n"}, {"compare --thr", "--threshold\n"},
        {"report --thr", "\n"}, {"run --format m", "markdown\n"},
        {"run --db x", "\n"},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        sandbox_expect(
            box, 0,
            ". '%s/packaging/clgauge.bash'; COMP_WORDS=(clgauge %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
            "_clgauge; echo \"${COMPREPLY[*]}\"",
            BINARY_DIR, CASES[i][0]);
        g_assert_cmpstr(box->out, ==, CASES[i][1]);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/install/install", test_install);
    g_test_add_func("/install/package", test_package);
    g_test_add_func("/install/completion", test_completion);
    return g_test_run();
}
