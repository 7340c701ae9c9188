#include "measure/selection.h"

#include <string.h>

#include "catalog/foreign_paths.h"
#include "measure/command_choice.h"
#include "measure/time_to_load.h"
#include "support/error.h"
#include "units/provenance.h"

/* A name that a filter can choose. */
typedef struct {
    const char *name;
    gboolean is_row, is_case, chosen;
    gboolean in_table; /* chosen by this shard or another */
} Candidate;

static void case_free(gpointer data) {
    Case *subject = data;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        g_clear_pointer(&subject->plans[side], plan_free);
        g_clear_pointer(&subject->checks[side], check_free);
    }
    g_free(subject);
}

void selection_free(Selection *selection) {
    g_ptr_array_unref(selection->cases);
    g_ptr_array_unref(selection->loadable);
    g_ptr_array_unref(selection->planned);
    g_ptr_array_unref(selection->commands);
    for (Side side = 0; side < SIDE_COUNT; side++)
        g_clear_pointer(&selection->suites[side], suite_free);
    g_free(selection->table_key);
    g_free(selection);
}

static gboolean has_suite(const Tree *tree, const char *const *paths) {
    return tree && suite_exists(&(SuiteSource){tree->root, tree->root, paths});
}

static gboolean find_suites(const Request *request, GError **error) {
    const Tree *head = request->sides[SIDE_HEAD].tree;
    for (const char *const *path = request->suites; *path && !request->program; path++) {
        const char *const one[] = {*path, NULL};
        if (!request->sides[SIDE_HEAD].suite_tree && !has_suite(head, one) &&
            !has_suite(request->sides[SIDE_BASE].tree, one))
            return fail(
                error,
                "no suite at \"%s\" in %s%s. Name a .lua file or a folder of them with --suite, relative "
                "to that root; `clgauge init` writes a first one",
                *path, head->scratch ? head->label : head->root,
                request->sides[SIDE_BASE].tree ? ", nor in the base" : "");
    }
    return TRUE;
}

static SuiteSource source_for(const Request *request, Side side) {
    const Tree *own = request->sides[side].tree;
    if (request->program)
        return (SuiteSource){own->root, own->root, request->suites};
    if (request->sides[side].suite_tree)
        return (SuiteSource){own->root, request->sides[side].suite_tree->root, request->suites};
    Side owner = request->suite_from == SUITE_FROM_EACH   ? side
                 : request->suite_from == SUITE_FROM_BASE ? SIDE_BASE
                                                          : SIDE_HEAD;
    const Tree *lender = request->sides[owner].tree;
    if (!has_suite(lender, request->suites))
        lender = request->sides[owner == SIDE_BASE ? SIDE_HEAD : SIDE_BASE].tree;
    return (SuiteSource){own->root, (lender ? lender : own)->root, request->suites};
}

static void name_side(const Request *request, Side side, GError **error) {
    if (request->sides[SIDE_BASE].tree)
        g_prefix_error(error, "%s (%s): ", SIDE_NAMES[side], request->sides[side].tree->label);
}

static gboolean load_suites(Selection *selection, const Request *request, GError **error) {
    selection->setup.timeout_s = request->timeout_s;
    for (Side side = SIDE_COUNT; side-- > 0;) {
        const SideRequest *asked = &request->sides[side];
        if (!asked->tree)
            continue;
        SideSetup *setup = &selection->setup.sides[side];
        *setup = (SideSetup){source_for(request, side), asked->options, asked->device, asked->environment,
                             request->axes};
        if (request->program)
            continue;
        selection->suites[side] = suite_load_with_axes(&setup->source, request->axes, error);
        if (!selection->suites[side]) {
            name_side(request, side, error);
            return FALSE;
        }
    }
    /* A walk through history names its suites' trees, and may meet commits from before an axis. */
    return request->program || request->sides[SIDE_HEAD].suite_tree ||
           suite_check_axes(selection->suites[SIDE_HEAD], selection->suites[SIDE_BASE], error);
}

static gboolean is_benchmark(const Suite *suite, const char *name) {
    const SuiteCase *found = suite ? suite_find(suite, name) : NULL;
    return found && found->is_benchmark;
}

static GArray *list_candidates(const Selection *selection, const Request *request) {
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    Suite *const *suites = selection->suites;
    gboolean any_row = FALSE;
    for (Side side = SIDE_COUNT; side-- > 0 && suites[side];) {
        const GPtrArray *cases = suite_cases(suites[side]);
        for (guint i = 0; i < cases->len; i++) {
            const char *name = ((const SuiteCase *)cases->pdata[i])->name;
            Candidate candidate = {.name = name,
                                   .is_row = is_benchmark(suites[SIDE_BASE], name) ||
                                             is_benchmark(suites[SIDE_HEAD], name),
                                   .is_case = TRUE};
            any_row |= candidate.is_row;
            if ((side == SIDE_HEAD || !suite_find(suites[SIDE_HEAD], name)) &&
                (candidate.is_row || request->kind != RUN_PLAIN))
                g_array_append_val(candidates, candidate);
        }
    }
    const Candidate loads[] = {{.name = TIME_TO_LOAD, .is_row = TRUE},
                               {.name = TIME_TO_LOAD_COLD, .is_row = TRUE}};
    if (any_row && request->kind != RUN_CHECK)
        g_array_append_vals(candidates, loads, request->cold ? 2 : 1);
    return candidates;
}

static gboolean choose_matching(GArray *candidates, const GPtrArray *commands, const char *filter,
                                gboolean exactly) {
    gboolean any = commands_take_filter(commands, filter, exactly);
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (exactly ? g_str_equal(candidate->name, filter) : strstr(candidate->name, filter) != NULL)
            any = candidate->chosen = candidate->in_table = TRUE;
    }
    return any;
}

static gboolean apply_filters(GArray *candidates, const GPtrArray *commands, const Request *request,
                              GError **error) {
    if (!request->filters)
        return choose_matching(candidates, commands, "", FALSE) ||
               fail(error, "the suite declares no %s", request->kind == RUN_PLAIN ? "benchmark" : "case");
    for (const char *const *filter = request->filters; *filter; filter++)
        if (!choose_matching(candidates, commands, *filter, TRUE) &&
            !choose_matching(candidates, commands, *filter, FALSE) && !commands_take_guess(commands, *filter))
            return fail(error, "--filter \"%s\" matches no %s; `clgauge list` prints the names", *filter,
                        request->kind == RUN_PLAIN ? "benchmark" : "case");
    return TRUE;
}

/* Rows and other cases are dealt out separately, in turn, so that each shard gets its part of the large ones.
 */
static void apply_shard(Selection *selection, GArray *candidates, const Request *request) {
    guint dealt[2] = {0};
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (candidate->chosen && dealt[candidate->is_row]++ % MAX(request->shards, 1) != request->shard)
            candidate->chosen = FALSE;
        if (candidate->chosen && !candidate->is_case)
            *(g_str_equal(candidate->name, TIME_TO_LOAD) ? &selection->time_to_load
                                                         : &selection->time_to_load_cold) = TRUE;
    }
    selection->table_rows = dealt[TRUE];
}

static char *table_key_for(const GArray *candidates, const GPtrArray *commands, const Request *request) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < candidates->len; i++)
        if (g_array_index(candidates, Candidate, i).in_table)
            g_string_append_printf(text, "%s\n", g_array_index(candidates, Candidate, i).name);
    for (guint i = 0; i < commands->len; i++)
        if (((const CommandCase *)commands->pdata[i])->filters->len)
            g_string_append_printf(text, "%s\n", ((const CommandCase *)commands->pdata[i])->name);
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (const char *const *entry = request->sides[side].environment; entry && *entry; entry++)
            if (is_runtime_setting(*entry))
                g_string_append_printf(text, "%d %s\n", side, *entry);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

static gboolean make_plans(Selection *selection, const Request *request, Case *subject, GError **error) {
    for (Side side = SIDE_COUNT; side-- > 0 && selection->suites[side];) {
        const SuiteCase *found = suite_find(selection->suites[side], subject->name);
        if (!found || (request->names_only && !found->is_first))
            continue;
        g_autoptr(GError) failure = NULL;
        subject->plans[side] = suite_plan(selection->suites[side], subject->name, &failure);
        if (subject->plans[side])
            foreign_paths_refuse(request, side, subject->plans[side], &failure);
        const SuiteSource *source = &selection->setup.sides[side].source;
        gboolean borrowed = !g_str_equal(source->root, source->suite_root);
        if (failure && !(borrowed && g_error_matches(failure, G_FILE_ERROR, G_FILE_ERROR_NOENT))) {
            g_propagate_error(error, g_steal_pointer(&failure));
            name_side(request, side, error);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean plan_candidates(Selection *selection, const Request *request, const GArray *candidates,
                                GError **error) {
    /* Every shard plans the whole table, so that their sources have the same hash. */
    gboolean loads = FALSE;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        loads |= candidate->in_table && !candidate->is_case;
    }
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (!candidate->is_case || !(candidate->in_table || (loads && candidate->is_row)))
            continue;
        Case *subject = g_new0(Case, 1);
        subject->name = candidate->name;
        g_ptr_array_add(selection->planned, subject);
        if (!make_plans(selection, request, subject, error))
            return FALSE;
        if (candidate->chosen)
            g_ptr_array_add(selection->cases, subject);
        if (loads && case_is_row(subject, SIDE_HEAD) &&
            (!selection->suites[SIDE_BASE] || case_is_row(subject, SIDE_BASE)))
            g_ptr_array_add(selection->loadable, subject);
    }
    return TRUE;
}

Selection *selection_new(const Request *request, GError **error) {
    g_autoptr(Selection) selection = g_new0(Selection, 1);
    selection->planned = g_ptr_array_new_with_free_func(case_free);
    selection->cases = g_ptr_array_new();
    selection->loadable = g_ptr_array_new();
    selection->commands = g_ptr_array_new_with_free_func(command_case_free);
    if (!find_suites(request, error) || !load_suites(selection, request, error))
        return NULL;
    g_autoptr(GArray) candidates = list_candidates(selection, request);
    commands_declare(selection, request);
    if (!apply_filters(candidates, selection->commands, request, error))
        return NULL;
    apply_shard(selection, candidates, request);
    selection->table_key = table_key_for(candidates, selection->commands, request);
    if (!plan_candidates(selection, request, candidates, error) ||
        !commands_choose(selection, request, error))
        return NULL;
    if (selection->suites[SIDE_BASE]) {
        g_autofree char *base = suite_digest(selection->suites[SIDE_BASE]);
        g_autofree char *head = suite_digest(selection->suites[SIDE_HEAD]);
        selection->same_suite = g_str_equal(base, head);
    }
    return g_steal_pointer(&selection);
}
