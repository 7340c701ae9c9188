/* clgauge plot */
#include "report/plot.h"

#include "cli/command.h"
#include "cli/output.h"
#include "cli/stored.h"
#include "support/error.h"

static gboolean draw(const Options *options, const Run *run, GError **error) {
    if (!run->rows->len)
        return fail(error, "run %" G_GINT64_FORMAT " has no rows to draw: its suite has only checks",
                    run->id);
    g_autofree char *folder =
        options->output ? g_strdup(options->output) : stored_default_path("plots", error);
    g_autoptr(Table) table = table_new(run, output_metric(options, run));
    g_autoptr(GPtrArray) graphs = plot_table(table);
    if (!folder || !graphs_draw(graphs, folder, error))
        return FALSE;
    g_autoptr(GString) paths = g_string_new(NULL);
    for (guint i = 0; i < graphs->len; i++) {
        g_autofree char *stem = g_build_filename(folder, ((const Graph *)graphs->pdata[i])->name, NULL);
        g_string_append_printf(paths, "%s.svg\n%s.png\n", stem, stem);
    }
    return output_write(NULL, paths->str, error);
}

ExitStatus command_plot(const Options *options, GError **error) {
    g_autoptr(Store) store = stored_open(options, STORE_READ, error);
    g_autoptr(Run) run = store ? stored_load(store, options->arguments[0], LOAD_SUMMARIES, error) : NULL;
    return run && draw(options, run, error) ? EXIT_FINE : EXIT_TROUBLE;
}
