/* clgauge report */
#include "cli/command.h"
#include "cli/output.h"
#include "cli/stored.h"

ExitStatus command_report(const Options *options, GError **error) {
    char *const *ids = options->arguments;
    LoadDepth depth = format_needs_samples((Format)options->format) ? LOAD_SAMPLES : LOAD_SUMMARIES;
    g_autoptr(Store) store = stored_open(options, STORE_READ, error);
    g_autoptr(Run) first = store ? stored_load(store, ids[0], depth, error) : NULL;
    if (!first || !output_prepare(options, error))
        return EXIT_TROUBLE;
    if (!ids[0] || !ids[1])
        return output_report(options, first, error) ? EXIT_FINE : EXIT_TROUBLE;
    g_autoptr(Run) second = stored_load(store, ids[1], depth, error);
    g_autoptr(Run) both = second ? report_unpaired(first, second) : NULL;
    return both && output_report(options, both, error) ? EXIT_FINE : EXIT_TROUBLE;
}
