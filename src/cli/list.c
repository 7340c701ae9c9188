/* clgauge list */
#include "catalog/catalog.h"
#include "cli/job.h"
#include "cli/output.h"

ExitStatus command_list(const Options *options, GError **error) {
    g_autoptr(Tree) tree = tree_open_working(error);
    Request request;
    /* A comparison is the kind that has both the checks and the rows. */
    if (!tree || !job_request(options, RUN_COMPARE, NULL, tree, &request, error) ||
        !output_prepare(options, error))
        return EXIT_TROUBLE;
    request.names_only = TRUE;
    g_autoptr(Catalog) catalog = catalog_new(&request, error);
    if (!catalog || !catalog_choose(catalog, error))
        return EXIT_TROUBLE;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < catalog->chosen->len; i++) {
        const Unit *unit = catalog->chosen->pdata[i];
        for (guint r = 0; r < unit->rows->len; r++)
            if (filter_takes_row(catalog->filter, unit, unit->rows->pdata[r]))
                g_string_append_printf(text, "%s\n", (const char *)unit->rows->pdata[r]);
    }
    const char *idle = filter_find_idle(catalog->filter);
    if (idle && !text->len)
        return fail_exit(error, "--filter \"%s\" matches no name that is known without running a program",
                         idle);
    return output_write(options->output, text->str, error) ? EXIT_FINE : EXIT_TROUBLE;
}
