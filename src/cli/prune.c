/* clgauge prune */
#include <stdio.h>

#include "cli/command.h"
#include "cli/stored.h"
#include "report/cell.h"
#include "store/upkeep.h"

ExitStatus command_prune(const Options *options, GError **error) {
    /* Opening for writing would make a database where a name was mistyped. */
    g_autoptr(Store) existing = stored_open(options, STORE_READ, error);
    g_autoptr(Store) store = existing ? stored_open(options, STORE_WRITE, error) : NULL;
    Pruned pruned;
    if (!store || !store_prune(store, (gint64)options->keep, &pruned, error))
        return EXIT_TROUBLE;
    g_autofree char *before = g_format_size((guint64)pruned.bytes_before);
    g_autofree char *after = g_format_size((guint64)pruned.bytes_after);
    (void)fprintf(stderr, "Dropped the raw samples of %u run%s: the database went from %s to %s\n",
                  (guint)pruned.runs, plural((guint)pruned.runs), before, after);
    return EXIT_FINE;
}
