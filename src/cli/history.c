/* clgauge history */
#include "cli/history.h"

#include <string.h>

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

static gboolean choose_matching(GHashTable *chosen, char **names, const char *filter) {
    gboolean exactly = g_strv_contains((const char *const *)names, filter);
    gboolean any = FALSE;
    for (; *names; names++) {
        if (exactly ? !g_str_equal(*names, filter) : !strstr(*names, filter))
            continue;
        g_hash_table_add(chosen, *names);
        any = TRUE;
    }
    return any;
}

static gboolean is_chosen(const char *name, G_GNUC_UNUSED const char *hardware, const void *chosen) {
    return g_hash_table_contains((GHashTable *)chosen, name);
}

static History *load_chosen(const Options *options, Store *store, gboolean strict, GError **error) {
    g_auto(GStrv) names = history_names(store, error);
    if (!names)
        return NULL;
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **filter = options->filters; filter && *filter; filter++)
        if (!choose_matching(chosen, names, *filter) && *names && strict)
            return fail_null(
                error, "--filter \"%s\" matches no tracked row; `clgauge history` shows them all", *filter);
    return history_load(store, &(HistoryQuery){options->filters ? is_chosen : NULL, chosen, options->metric},
                        error);
}

static void render(GString *out, const Options *options, const Trends *trends) {
    if (options->format == FORMAT_TEXT)
        trends_write_text(out, trends, output_has_colour(options));
    else if (options->format == FORMAT_MARKDOWN)
        trends_write_markdown(out, trends);
    else if (options->format == FORMAT_JSON)
        trends_write_json(out, trends);
    else if (options->format == FORMAT_CSV)
        trends_write_csv(out, trends);
    else
        trends_write_html(out, trends);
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
    render(out, options, trends);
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
