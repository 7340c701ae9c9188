/* clgauge init */
#include <stdio.h>
#include <string.h>

#include "cli/bar.h"
#include "cli/command.h"
#include "init/attempts.h"
#include "init/compose.h"
#include "init/files.h"
#include "suite/suite.h"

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

static gboolean has_case(const Suite *suite, const char *name) {
    const GPtrArray *cases = suite ? suite_cases(suite) : NULL;
    for (guint i = 0; cases && i < cases->len; i++) {
        const char *taken = ((const SuiteCase *)cases->pdata[i])->name;
        if (g_str_has_prefix(taken, name) && strchr("/", taken[strlen(name)]))
            return TRUE;
    }
    return FALSE;
}

static Suite *existing_suites(const Tree *tree) {
    return suite_load(&(SuiteSource){tree->root, tree->root, (const char *const[]){"bench", NULL}}, NULL);
}

/* Names are unique across suites, and two files often have kernels of one name. */
static GPtrArray *first_guesses(const Tree *tree, const KernelFile *file) {
    g_autoptr(Suite) others = existing_suites(tree);
    GPtrArray *guesses = g_ptr_array_new_with_free_func(guess_free);
    for (size_t i = 0; i < json_array_size(file->kernels); i++) {
        Guess *guess = guess_new(json_array_get(file->kernels, i), file->text);
        for (guint copy = 2; has_case(others, guess->name); copy++) {
            g_free(guess->name);
            guess->name = g_strdup_printf("%s-%u", guess->kernel, copy);
        }
        g_ptr_array_add(guesses, guess);
    }
    return guesses;
}

static void tell_revisions(const Guess *guess) {
    if (guess->is_regrouped)
        (void)fputs("  is this right? the work-group: changed after a fault\n", stderr);
    for (guint i = 0; i < guess->slots->len; i++)
        if (guess_slot(guess, i)->kind == SLOT_BUFFER && guess_slot(guess, i)->reason)
            (void)fprintf(stderr, "  is this right? %s: %s\n", guess_slot(guess, i)->name,
                          guess_slot(guess, i)->reason);
}

/* EXIT_TROUBLE where no kernel can have a case. */
static ExitStatus tell_outcomes(const GPtrArray *guesses) {
    ExitStatus status = EXIT_TROUBLE;
    for (guint i = 0; i < guesses->len; i++) {
        const Guess *guess = guesses->pdata[i];
        if (guess->unsupported) {
            (void)fprintf(stderr, "%s is left out: %s\n", guess->kernel, guess->unsupported);
            continue;
        }
        if (guess->problem)
            (void)fprintf(stderr, "%s: no guess passed; correct the suite, or else the kernel.\n%s\n",
                          guess->name, guess->problem);
        else
            (void)fprintf(stderr, "%s: the guesses pass the checks\n", guess->name);
        tell_revisions(guess);
        status = guess->problem || status == EXIT_REGRESSION ? EXIT_REGRESSION : EXIT_FINE;
    }
    return status;
}

static ExitStatus write_guessed(const Options *options, const Tree *tree, const char *name, GError **error) {
    g_autofree char *path = g_canonicalize_filename(options->arguments[0], NULL);
    Request request = {.kind = RUN_CHECK,
                       .sides[SIDE_HEAD].device = options->device,
                       .timeout_s = options->timeout_s,
                       .progress = bar_progress()};
    g_autoptr(KernelFile) file =
        kernel_file_open(path, (const char *const *)options->defines, &request, error);
    if (!file)
        return EXIT_TROUBLE;
    g_autoptr(GPtrArray) guesses = first_guesses(tree, file);
    gboolean settled = attempts_settle(guesses, path, file, &request, error);
    bar_erase();
    if (!settled)
        return EXIT_TROUBLE;
    ExitStatus status = tell_outcomes(guesses);
    if (status == EXIT_TROUBLE)
        return fail_exit(error, "%s has no kernel%s, so nothing was written", options->arguments[0],
                         guesses->len ? " that clgauge can launch" : "");
    g_autofree char *folder = g_build_filename(tree->root, "bench", NULL);
    g_autofree char *relative = init_file_relative(folder, path);
    g_autofree char *suite = compose_suite(relative, file, guesses);
    return create(tree, name, suite, error) ? status : EXIT_TROUBLE;
}

static ExitStatus write_starter(const Tree *tree, const char *name, GError **error) {
    static const char KERNEL[] = "kernels/starter.cl";
    g_autoptr(Suite) others = existing_suites(tree);
    if (has(tree, KERNEL) || has_case(others, "starter"))
        return fail_exit(
            error,
            "%s or a case named starter exists, and init overwrites nothing; for a suite of your "
            "own kernels: clgauge init FILE.cl",
            KERNEL);
    return create(tree, KERNEL, INIT_KERNEL, error) && create(tree, name, INIT_SUITE, error) ? EXIT_FINE
                                                                                             : EXIT_TROUBLE;
}

static char *suite_name(const char *file) {
    g_autofree char *base = g_path_get_basename(file ? file : "starter");
    char *stem = base + strspn(base, ".");
    char *ending = strrchr(stem, '.');
    return g_strdup_printf("bench/%.*s.lua", (int)(ending ? (size_t)(ending - stem) : strlen(stem)), stem);
}

static ExitStatus write_suite(const Options *options, const Tree *tree, GError **error) {
    const char *file = options->arguments[0];
    g_autofree char *name = suite_name(file);
    if (options->workflow && has(tree, file ? name : "bench"))
        return EXIT_FINE;
    if (file && !g_file_test(file, G_FILE_TEST_IS_REGULAR))
        return fail_exit(error, "\"%s\" is no file; name one with OpenCL C kernels, or none to get a starter",
                         file);
    if (!file && options->defines)
        return fail_exit(error,
                         "--define is for a file of yours, as in: clgauge init --define T=float FILE.cl");
    if (has(tree, name))
        return fail_exit(
            error, "%s exists, and init overwrites nothing; rename or remove it to get a new one", name);
    return file ? write_guessed(options, tree, name, error) : write_starter(tree, name, error);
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
    ExitStatus status = tree ? write_suite(options, tree, error) : EXIT_TROUBLE;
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
