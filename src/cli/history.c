/* clgauge history */
#include "cli/history.h"

#include "catalog/filter.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/stored.h"
#include "history/hardware.h"
#include "report/trends.h"
#include "support/error.h"

gboolean history_prepare(const Options *options, GError **error) {
    if (options->format == FORMAT_GBENCH)
        return fail(error, "gbench has no form for a history; use text, markdown, json, csv or html");
    return output_prepare(options, error);
}

static gboolean is_chosen(const char *name, G_GNUC_UNUSED const char *hardware, const void *filter) {
    return filter_takes_row(filter, NULL, name);
}

static History *load_chosen(const Options *options, Store *store, gboolean strict, GError **error) {
    g_auto(GStrv) names = history_names(store, error);
    if (!names)
        return NULL;
    g_autoptr(Filter) filter = filter_new((const char *const *)options->filters);
    for (char **name = names; *name; name++)
        filter_learn(filter, *name);
    const char *idle = filter_find_idle(filter);
    if (idle && *names && strict)
        return fail_null(error, "--filter \"%s\" matches no tracked row; `clgauge history` shows them all",
                         idle);
    return history_load(store, &(HistoryQuery){is_chosen, filter, options->metric}, error);
}

gboolean history_print(const Options *options, Store *store, gboolean strict, GError **error) {
    g_autoptr(History) history = load_chosen(options, store, strict, error);
    if (!history ||
        (strict && options->device && !hardware_choose(history, options->device, options->timeout_s, error)))
        return FALSE;
    /* A shard may be dealt no row, and a program that reads its output still needs a document. */
    gboolean is_data = options->format == FORMAT_JSON || options->format == FORMAT_CSV;
    if (!history->trails->len && (strict || !is_data))
        return !strict ||
               fail(error,
                    "nothing%s is tracked%s on the branch that was tracked last; `clgauge track` "
                    "measures commits, and --db names another database",
                    options->filters ? " of that name" : "", options->device ? " for that device" : "");
    g_autoptr(Trends) trends = trends_new(history);
    g_autoptr(GString) out = g_string_new(NULL);
    trends_write(out, trends, &(ReportStyle){(Format)options->format, .colour = output_has_colour(options)});
    if (!output_write(options->output, out->str, error))
        return FALSE;
    g_autoptr(GPtrArray) graphs = options->plots ? trends_plot(trends) : NULL;
    return !graphs || graphs_draw(graphs, options->plots, error);
}

ExitStatus command_history(const Options *options, GError **error) {
    g_autoptr(Store) store = stored_open(options, STORE_READ, error);
    return store && history_prepare(options, error) && history_print(options, store, TRUE, error)
               ? EXIT_FINE
               : EXIT_TROUBLE;
}
