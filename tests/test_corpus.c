/* Replays the fuzzer's seeds and findings. A file's name starts with whether its parser should accept it. */
#include "support/parsers.h"

static void test_parser(gconstpointer data) {
    const Parser *parser = data;
    g_autofree char *path = g_build_filename(SOURCE_DIR, "tests", "fuzz", parser->name, NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    g_assert_nonnull(folder);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        g_autofree char *text = NULL;
        gsize size = 0;
        g_assert_true(g_file_get_contents(file, &text, &size, NULL));
        g_test_message("%s", name);
        g_assert_cmpint(parser->parse(text, size) != FALSE, ==, g_str_has_prefix(name, "yes-"));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (const Parser *parser = PARSERS; parser->name; parser++) {
        g_autofree char *path = g_strconcat("/corpus/", parser->name, NULL);
        g_test_add_data_func(path, parser, test_parser);
    }
    return g_test_run();
}
