/* clgauge bisect */
#include "history/bisect.h"
#include "cli/bar.h"
#include "cli/job.h"
#include "cli/output.h"
#include "cli/stored.h"
#include "report/bisection.h"
#include "support/error.h"

static void tell(const Commit *commit, const char *finding) {
    bar_say("%.7s %s: %s", commit->hash, commit->subject, finding);
}

static gboolean prepare(const Options *options, GError **error) {
    if (!options->filters)
        return fail(error, "bisect needs --filter with the row that got slower or the case that fails; "
                           "`clgauge compare GOOD BAD` shows them");
    if (options->format != FORMAT_TEXT && options->format != FORMAT_MARKDOWN &&
        options->format != FORMAT_JSON)
        return fail(error, "bisect prints text, markdown or json, not %s", FORMAT_NAMES[options->format]);
    return output_prepare(options, error);
}

ExitStatus command_bisect(const Options *options, GError **error) {
    g_autoptr(Range) range =
        prepare(options, error) ? range_between(options->arguments[0], options->arguments[1], error) : NULL;
    g_autoptr(Tree) here = range ? tree_open_working(error) : NULL;
    Request request;
    if (!here || !job_request(options, RUN_COMPARE, NULL, here, &request, error))
        return EXIT_TROUBLE;
    g_autoptr(Store) store = stored_open(options, STORE_WRITE, error);
    g_autoptr(Bisection) bisection = store ? bisect_range(&request, store, range, tell, error) : NULL;
    bar_erase();
    g_autofree char *text = bisection ? bisection_render(bisection, (Format)options->format) : NULL;
    if (!text || !output_write(options->output, text, error))
        return EXIT_TROUBLE;
    return bisection->answer == ANSWER_FOUND ? EXIT_FINE : EXIT_REGRESSION;
}
