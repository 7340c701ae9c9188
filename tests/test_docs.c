/* Runs the commands of the README and the docs, each page's in their order, in a repository that has what
 * they speak of. Verdicts may come out either way; no command may fail to do its work. */
#include <string.h>

#include "support/fake_github.h"

/* What a page leaves for the reader to fill in, or runs for minutes. Each is a pattern and its stand-in. */
static const char *const STAND_INS[][2] = {
    {"GITHUB_TOKEN=\\S+", "GITHUB_TOKEN=" FAKE_TOKEN},
    {"OWNER/NAME", FAKE_REPO},
    {" -- .*", " -- ./app"},
    {"=\\S*/etc/OpenCL/vendors", "=/etc/OpenCL/vendors"},
    /* The system's runtime stands in for the others, so none is downloaded. */
    {"micromamba create", "true"},
    {"^/usr/share/benchmark/", "/usr/bin/python3 \\0"},
    {"--budget \\S+", ""},
    {"clgauge (run|compare|track|bisect)", "clgauge \\1 --budget 0.3"},
};

static Sandbox *repository(void) {
    Sandbox *box = sandbox_new();
    sandbox_write(
        box, "src/blur.cl",
        "kernel void blur(global float *y, int n) { if (get_global_id(0) < n) y[get_global_id(0)] = 1; }\n");
    sandbox_write(box, "app", "#!/bin/sh\nexec '" BINARY_DIR "/tests/host' add\n");
    sandbox_write(box, "Makefile", "all:\n");
    sandbox_expect(box, 0,
                   "chmod +x app && mkdir bench && cp -r \"$SOURCE_DIR\"/{kernels,examples} . && "
                   "cp -r \"$SOURCE_DIR\"/bench/saxpy.lua bench");
    sandbox_commit(box, "first");
    sandbox_expect(box, 0, "git tag v1.0");
    sandbox_commit(box, "second");
    sandbox_expect(box, 0,
                   "for db in results shards/1 results; do "
                   "clgauge run --filter saxpy/default/Float32/64 --db $db/clgauge.db || exit; done");
    return box;
}

/* The lines of `sh` blocks, and those elsewhere that start with clgauge after an indent or a prompt. */
static GPtrArray *commands_of(const char *page) {
    GPtrArray *commands = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) lines = g_regex_split_simple("(?<!\\\\)\\n", page, 0, 0);
    gboolean in_shell = FALSE;
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "```"))
            in_shell = g_str_equal(*line, "```sh");
        else if (in_shell || g_regex_match_simple("^(    |\\$ )(\\w+=\\S+ )*clgauge ", *line, 0, 0))
            g_ptr_array_add(commands, g_strdup(*line + strspn(*line, "$ ")));
    }
    return commands;
}

static char *with_stand_ins(const char *command) {
    char *line = g_strdup(command);
    for (size_t i = 0; i < G_N_ELEMENTS(STAND_INS); i++) {
        g_autoptr(GRegex) pattern = g_regex_new(STAND_INS[i][0], 0, 0, NULL);
        g_autofree char *before = line;
        line = g_regex_replace(pattern, before, -1, 0, STAND_INS[i][1], 0, NULL);
    }
    return line;
}

static void run_command(Sandbox *box, const char *command, GString *definitions) {
    g_autofree char *line = with_stand_ins(command);
    g_test_message("%s", line);
    if (g_regex_match_simple("^\\w+(\\(\\) |=\\S*$)", line, 0, 0)) {
        g_string_append_printf(definitions, "%s\n", line);
    } else if (g_str_has_prefix(line, "scripts/")) {
        /* These build the project or run its tests and benchmarks. */
        sandbox_expect(box, 0, "test -x \"$SOURCE_DIR\"/%.*s", (int)strcspn(line, " "), line);
    } else {
        gboolean judges = g_regex_match_simple("clgauge (compare|bisect)", line, 0, 0);
        int status = sandbox_run(box, "%s%s", definitions->str, line);
        sandbox_assert_status(box, status, judges && status == 1 ? 1 : 0, line);
    }
}

static void test_page(gconstpointer path) {
    g_autofree char *page = NULL;
    g_assert_true(g_file_get_contents(path, &page, NULL, NULL));
    g_autoptr(GRegex) links = g_regex_new("\\]\\(([^:)#]+)[)#]", 0, 0, NULL);
    g_autoptr(GMatchInfo) link = NULL;
    for (g_regex_match(links, page, 0, &link); g_match_info_matches(link); g_match_info_next(link, NULL)) {
        g_autofree char *folder = g_path_get_dirname(path);
        g_autofree char *name = g_match_info_fetch(link, 1);
        g_autofree char *target = g_build_filename(folder, name, NULL);
        if (!g_file_test(target, G_FILE_TEST_EXISTS))
            g_test_fail_printf("the link to %s is broken", name);
    }
    g_autoptr(GPtrArray) commands = commands_of(page);
    if (commands->len == 0)
        return;
    g_autoptr(Sandbox) box = repository();
    g_autoptr(FakeGithub) github = fake_github_new();
    fake_github_serve(github, box);
    g_autoptr(GString) definitions = g_string_new(NULL);
    for (guint i = 0; i < commands->len; i++)
        run_command(box, commands->pdata[i], definitions);
}

static void add_pages(const char *folder) {
    g_autofree char *path = g_build_filename(SOURCE_DIR, folder, NULL);
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *test = g_build_filename("/pages", folder, name, NULL);
        if (g_str_has_suffix(name, ".md"))
            g_test_add_data_func_full(test, g_build_filename(path, name, NULL), test_page, g_free);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_pages("");
    add_pages("docs");
    add_pages("examples");
    return g_test_run();
}
