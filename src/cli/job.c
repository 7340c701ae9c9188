#include "cli/job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/bar.h"
#include "cli/labels.h"
#include "cli/output.h"
#include "cli/repeat.h"
#include "cli/status.h"
#include "cli/stored.h"
#include "support/error.h"
#include "units/job.h"

enum { MAX_SHARDS = 10000 };

static gboolean read_shard(const char *text, Request *request, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    guint64 shard = 0;
    guint64 shards = 0;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, MAX_SHARDS, &shards, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, shards, &shard, NULL))
        return fail(error, "--shard takes I/N with 1 <= I <= N <= %d, such as 2/4, not \"%s\"", MAX_SHARDS,
                    text);
    request->shard = (Shard){(guint)shard - 1, (guint)shards};
    return TRUE;
}

/* What follows the part of `path` that is the folder, by whatever links it is reached; NULL where none is. */
static const char *path_below(const char *path, const char *folder) {
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *start = g_strndup(path, (gsize)(slash - path));
        char real[PATH_MAX];
        const char *rest = slash + strspn(slash, "/");
        if (realpath(start, real) && g_str_equal(real, folder) && !g_str_has_prefix(rest, "../"))
            return rest;
    }
    return NULL;
}

/* A suite that is named by its absolute path in one side is at the same place in the other. A revision's is
 * the user's checkout. */
static void relate_suites(char **paths, const Tree *tree) {
    g_autofree char *root = tree->scratch ? tree_working_root(NULL) : g_strdup(tree->root);
    for (; root && *paths; paths++) {
        const char *inside = g_path_is_absolute(*paths) ? path_below(*paths, root) : NULL;
        if (inside)
            memmove(*paths, inside, strlen(inside) + 1);
    }
}

/* A program that is named on the command line runs where it was typed, or at that place in a revision. */
static void place_program(Request *request) {
    g_autofree char *working = tree_working_root(NULL);
    g_autofree char *here = realpath(".", NULL);
    for (Side side = 0; working && here && side < SIDE_COUNT; side++) {
        const Tree *tree = request->sides[side].tree;
        if (tree && (tree->scratch || g_str_equal(tree->root, working)))
            request->sides[side].folder = g_intern_string(here + strlen(working));
    }
}

gboolean job_request(const Options *options, RunKind kind, const Tree *base, const Tree *head,
                     Request *request, GError **error) {
    *request = (Request){.kind = kind,
                         .suites = (const char *const *)options->suites,
                         .suite_from = (SuiteFrom)options->suite_from,
                         .axes = (const char *const *)options->axes,
                         .program = (const char *const *)options->program,
                         .build = options->build,
                         .filters = (const char *const *)options->filters,
                         .metric = options->metric < 0 ? METRIC_DEVICE : (Metric)options->metric,
                         .threshold_pct = options->threshold_pct,
                         .budget_s = options->budget_s,
                         .timeout_s = options->timeout_s,
                         .cold = options->cold,
                         .deep = options->deep,
                         .evict = options->evict,
                         .seed = isnan(options->seed) ? g_random_int() : (guint32)options->seed,
                         .progress = bar_progress()};
    /* Where one side lies within the other, the inner one holds the suite. */
    gboolean base_first = base && g_str_has_prefix(base->root, head->root);
    relate_suites(options->suites, base_first ? base : head);
    if (base)
        relate_suites(options->suites, base_first ? head : base);
    const Tree *trees[] = {base, head};
    for (Side side = 0; side < SIDE_COUNT; side++)
        request->sides[side] =
            (SideRequest){.tree = trees[side],
                          .device = options->side_device[side] ? options->side_device[side] : options->device,
                          .options = options->side_options[side],
                          .environment = (const char *const *)options->environment[side]};
    if (base)
        labels_name_sides(request->sides);
    if (options->program)
        place_program(request);
    return !options->shard || read_shard(options->shard, request, error);
}

/* The table is made from the store, as `report` would make it. A run that is not stored is still printed. */
static gboolean store_and_print(const Options *options, Store *store, Run *run, GError **error) {
    if (!store)
        return output_report(options, run, error);
    if (!store_save(store, run, error)) {
        output_report(options, run, NULL);
        return FALSE;
    }
    LoadDepth depth = format_needs_samples((Format)options->format) ? LOAD_SAMPLES : LOAD_SUMMARIES;
    g_autoptr(Run) stored = store_load(store, run->id, depth, error);
    if (stored && output_report(options, stored, error))
        return TRUE;
    g_prefix_error(error,
                   "run %" G_GINT64_FORMAT " is stored, and `clgauge report` can print it, but: ", run->id);
    return FALSE;
}

ExitStatus job_perform(const Options *options, const Request *request, GError **error) {
    if (!output_prepare(options, error))
        return EXIT_TROUBLE;
    gboolean stores = request->kind != RUN_CHECK;
    g_autoptr(Store) store = stores ? stored_open(options, STORE_WRITE, error) : NULL;
    /* The database may have been made just now, at the very place of the output. */
    g_autoptr(Run) run =
        (store || !stores) && output_prepare(options, error) ? measure_request(request, error) : NULL;
    bar_erase();
    if (!run)
        return EXIT_TROUBLE;
    repeat_attach(run, options, request);
    return store_and_print(options, store, run, error)
               ? status_of(run, (FailOn)MAX(options->fail_on, FAIL_ON_SLOWER), error)
               : EXIT_TROUBLE;
}

ExitStatus job_perform_here(const Options *options, RunKind kind, GError **error) {
    g_autoptr(Tree) tree = tree_open_working(error);
    Request request;
    return tree && job_request(options, kind, NULL, tree, &request, error)
               ? job_perform(options, &request, error)
               : EXIT_TROUBLE;
}
