/* clgauge init */
#include <stdio.h>
#include <string.h>

#include "cli/bar.h"
#include "cli/command.h"
#include "cli/init_summary.h"
#include "init/attempts.h"
#include "init/compose.h"
#include "init/files.h"
#include "init/inputs.h"
#include "protocol/client.h"

static const char WORKFLOW[] = ".github/workflows/benchmark.yml";

static gboolean create(const Tree *tree, const char *name, const void *text, GError **error) {
    g_autofree char *path = g_build_filename(tree->root, name, NULL);
    g_autofree char *here = g_get_current_dir();
    gboolean exists = init_file_exists(path);
    if (!exists && !init_file_create(path, text, error))
        return FALSE;
    g_autofree char *shown = init_file_relative(here, path);
    (void)fprintf(stderr, exists ? "kept %s, which exists\n" : "wrote %s\n", shown);
    return TRUE;
}

static gboolean has(const Tree *tree, const char *name) {
    g_autofree char *path = g_build_filename(tree->root, name, NULL);
    return init_file_exists(path);
}

static ExitStatus refuse_existing(const char *suite, GError **error) {
    return fail_exit(error, "%s exists, and init overwrites nothing; rename or remove it to get a new one",
                     suite);
}

/* Returns the set of the names that the project's suites give to their benchmarks and checks. */
static GHashTable *taken_names(const Tree *tree) {
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Suite) suite =
        suite_load(&(SuiteSource){tree->root, tree->root, (const char *const[]){"bench", NULL}}, NULL);
    for (guint i = 0; suite && i < suite_cases(suite)->len; i++) {
        const char *name = ((const SuiteCase *)suite_cases(suite)->pdata[i])->name;
        g_hash_table_add(names, g_strndup(name, strcspn(name, "/")));
    }
    return names;
}

static gboolean is_in_suite(gconstpointer guess, G_GNUC_UNUSED gconstpointer unused) {
    return !((const Guess *)guess)->is_left_out;
}

/* Only a suite that cannot be written is an error. */
static gboolean write_guessed(const Project *project, const Input *input, GHashTable *names,
                              InitSummary *summary, GError **error) {
    const Tree *tree = project->request->sides[SIDE_HEAD].tree;
    g_autofree char *here = g_get_current_dir();
    g_autofree char *shown = init_file_relative(here, input->path);
    if (has(tree, input->suite)) {
        init_summary_skip(summary, shown, "its suite exists");
        return create(tree, input->suite, NULL, error);
    }
    g_autoptr(KernelFile) file = kernel_file_open(project, input->path);
    g_autoptr(GPtrArray) guesses = attempts_settle(file, names);
    bar_erase();
    init_summary_add(summary, shown, file, guesses);
    if (!g_ptr_array_find_with_equal_func(guesses, NULL, is_in_suite, NULL))
        return TRUE;
    g_autofree char *folder = g_build_filename(tree->root, "bench", NULL);
    g_autofree char *suite = compose_suite(folder, file, guesses);
    summary->suites++;
    return create(tree, input->suite, suite, error);
}

static char **find_preludes(const Options *options, GError **error) {
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (char **given = options->preludes; given && *given; given++) {
        if (!g_file_test(*given, G_FILE_TEST_IS_REGULAR))
            return fail_null(error, "the prelude \"%s\" is no file; name one with OpenCL C", *given);
        g_autofree char *path = g_canonicalize_filename(*given, NULL);
        g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}

static ExitStatus write_project(const Project *project, const GPtrArray *inputs, GError **error) {
    const Request *request = project->request;
    g_autoptr(json_t) device =
        worker_describe(ASK_OPEN, request->sides[SIDE_HEAD].device, request->timeout_s, error);
    if (!device)
        return EXIT_TROUBLE;
    g_autoptr(GHashTable) names = taken_names(request->sides[SIDE_HEAD].tree);
    g_autoptr(InitSummary) summary = init_summary_new();
    for (guint i = 0; i < inputs->len; i++)
        project_note_kernels(project, ((const Input *)inputs->pdata[i])->path);
    for (guint i = 0; i < inputs->len; i++)
        if (!write_guessed(project, inputs->pdata[i], names, summary, error))
            return EXIT_TROUBLE;
    init_summary_print(summary);
    if (!summary->suites)
        return fail_exit(error, "there is no new kernel that clgauge can launch, so nothing was written");
    return summary->passed < summary->kernels || summary->has_broken_file ? EXIT_REGRESSION : EXIT_FINE;
}

static ExitStatus write_suites(const Options *options, const Tree *tree, GError **error) {
    g_auto(GStrv) preludes = find_preludes(options, error);
    g_autoptr(GPtrArray) inputs =
        preludes ? inputs_find((const char *const *)options->arguments, (const char *const *)preludes, error)
                 : NULL;
    if (!inputs)
        return EXIT_TROUBLE;
    guint existing = 0;
    while (existing < inputs->len && has(tree, ((const Input *)inputs->pdata[existing])->suite))
        existing++;
    if (existing == inputs->len)
        return options->workflow ? EXIT_FINE
                                 : refuse_existing(((const Input *)inputs->pdata[0])->suite, error);
    Request request = {.kind = RUN_CHECK,
                       .sides[SIDE_HEAD] = {.tree = tree, .device = options->device},
                       .timeout_s = options->timeout_s,
                       .progress = bar_progress()};
    g_autoptr(GHashTable) kernels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return write_project(&(Project){&request, (const char *const *)preludes,
                                    (const char *const *)options->defines, options->build_options, kernels},
                         inputs, error);
}

static ExitStatus write_starter(const Options *options, const Tree *tree, GError **error) {
    static const char KERNEL[] = "kernels/starter.cl";
    static const char SUITE[] = "bench/starter.lua";
    if (options->workflow && has(tree, "bench"))
        return EXIT_FINE;
    if (options->defines || options->preludes || options->build_options)
        return fail_exit(error, "--define, --options and --prelude are for files of yours, as in: "
                                "clgauge init --define T=float FILE.cl");
    if (has(tree, SUITE))
        return refuse_existing(SUITE, error);
    g_autoptr(GHashTable) names = taken_names(tree);
    if (has(tree, KERNEL) || g_hash_table_contains(names, "starter"))
        return fail_exit(
            error,
            "%s or a case named starter exists, and init overwrites nothing; for a suite of your "
            "own kernels: clgauge init FILE.cl",
            KERNEL);
    return create(tree, KERNEL, INIT_KERNEL, error) && create(tree, SUITE, INIT_SUITE, error) ? EXIT_FINE
                                                                                              : EXIT_TROUBLE;
}

static gboolean write_editor_files(const Tree *tree, GError **error) {
    static const char ANNOTATIONS[] = ".luals/clgauge.lua";
    if (has(tree, ANNOTATIONS))
        return TRUE;
    if (has(tree, ".luarc.json") || has(tree, ".luarc.jsonc"))
        (void)fputs("For completion in suites, add \".luals\" to workspace.library in your .luarc.json.\n",
                    stderr);
    else if (!create(tree, ".luarc.json", INIT_LUARC, error))
        return FALSE;
    return create(tree, ANNOTATIONS, INIT_ANNOTATIONS, error);
}

ExitStatus command_init(const Options *options, GError **error) {
    g_autoptr(Tree) tree = tree_open_working(error);
    ExitStatus status = !tree                   ? EXIT_TROUBLE
                        : options->arguments[0] ? write_suites(options, tree, error)
                                                : write_starter(options, tree, error);
    if (status == EXIT_TROUBLE)
        return status;
    gboolean had_workflow = has(tree, WORKFLOW);
    if (!write_editor_files(tree, error) ||
        (options->workflow && !create(tree, WORKFLOW, INIT_WORKFLOW, error)))
        return EXIT_TROUBLE;
    (void)fputs("\nNext: `clgauge run` times the kernels, and `clgauge compare` judges an edit to them.\n",
                stderr);
    if (!had_workflow)
        (void)fputs(
            options->workflow
                ? "In the workflow, replace OWNER/clgauge@REF with your copy of clgauge.\n"
                : "For a comment on each pull request, `clgauge init --workflow` writes a GitHub workflow.\n",
            stderr);
    return status;
}
