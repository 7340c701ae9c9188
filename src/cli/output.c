#include "cli/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/error.h"

static gboolean is_sqlite_file(const char *path) {
    static const char MAGIC[] = "SQLite format 3";
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    return file && g_mapped_file_get_length(file) >= sizeof MAGIC &&
           memcmp(g_mapped_file_get_contents(file), MAGIC, sizeof MAGIC) == 0;
}

static gboolean refuse_database(const char *path, GError **error) {
    return fail(error, "cannot write %s: it is a database, which would be lost; give --output another file",
                path);
}

gboolean output_prepare(const Options *options, GError **error) {
    const char *path = options->output;
    if (!path)
        return TRUE;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail(error, "cannot write %s: it is a folder; give --output a file", path);
    if (is_sqlite_file(path))
        return refuse_database(path, error);
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0 ||
        access(g_file_test(path, G_FILE_TEST_EXISTS) ? path : folder, W_OK) != 0)
        return fail(error, "cannot write %s: %s", path, g_strerror(errno));
    return TRUE;
}

gboolean output_write(const char *path, const char *text, GError **error) {
    if (path && is_sqlite_file(path))
        return refuse_database(path, error);
    FILE *stream = path ? fopen(path, "we") : stdout;
    gboolean written = stream && fputs(text, stream) != EOF;
    if (stream && (path ? fclose(stream) : fflush(stream)) != 0)
        written = FALSE;
    return written ||
           fail(error, "cannot write %s: %s", path ? path : "to standard output", g_strerror(errno));
}

gboolean output_has_colour(const Options *options) {
    const char *refusal = g_getenv("NO_COLOR");
    return !options->output && isatty(STDOUT_FILENO) && !(refusal && *refusal) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

Metric output_metric(const Options *options, const Run *run) {
    return options->metric < 0 ? run->metric : (Metric)options->metric;
}

gboolean output_report(const Options *options, const Run *run, GError **error) {
    ReportStyle style = {(Format)options->format, output_metric(options, run), output_has_colour(options)};
    g_autofree char *text = report_render(run, &style, error);
    return text && output_write(options->output, text, error);
}
