/* clgauge import */
#include <stdio.h>

#include "cli/command.h"
#include "cli/stored.h"
#include "report/cell.h"
#include "store/upkeep.h"
#include "support/error.h"

/* A slip in the last name should not leave the work half done. */
static gboolean check_sources(char *const *paths, GError **error) {
    for (; *paths; paths++) {
        if (!g_file_test(*paths, G_FILE_TEST_IS_REGULAR))
            return fail(error, "cannot import %s: it is not a file; name clgauge databases", *paths);
        g_autoptr(Store) source = store_open(*paths, STORE_READ, NULL);
        if (!source)
            return fail(error,
                        "cannot import %s: it is not a database that this version of clgauge can read; "
                        "nothing was imported",
                        *paths);
    }
    return TRUE;
}

ExitStatus command_import(const Options *options, GError **error) {
    g_autoptr(Store) store =
        check_sources(options->arguments, error) ? stored_open(options, STORE_WRITE, error) : NULL;
    if (!store)
        return EXIT_TROUBLE;
    for (char **path = options->arguments; *path; path++) {
        Imported imported;
        if (!store_import(store, *path, &imported, error)) {
            g_prefix_error(error, "cannot import %s: ", *path);
            return EXIT_TROUBLE;
        }
        guint runs = (guint)imported.runs;
        guint links = (guint)imported.links;
        (void)fprintf(stderr, "%s: %u new run%s (%u already here), %u new point%s of history\n", *path, runs,
                      plural(runs), (guint)imported.known_runs, links, plural(links));
    }
    return EXIT_FINE;
}
