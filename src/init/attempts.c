#include "init/attempts.h"

#include "init/compose.h"
#include "report/wording.h"
#include "units/job.h"

#define TRIAL_SUITE "trial.lua"
enum { MAX_ATTEMPTS = 24 };

static char *describe(const Check *check) {
    const Fault *fault = check->faults->len ? check->faults->pdata[0] : NULL;
    g_autofree char *words = reasons_describe(fault ? fault->reason : check->reason);
    if (!fault)
        return g_strdup_printf("%s is skipped: %s", check->name, words);
    g_autofree char *whole =
        g_strdup_printf("%s has the fault %s: %s", check->name, FAULT_KIND_NAMES[fault->kind], words);
    /* The lines of the trial's suite mean nothing to the user. */
    g_autoptr(GRegex) place = g_regex_new(" \\(" TRIAL_SUITE ":\\d+\\)", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(place, whole, -1, 0, "", 0, NULL);
}

static void judge(Guess *guess, const Run *run, gboolean is_last) {
    for (guint i = 0; i < GUESS_SIZES; i++) {
        g_autofree char *name = g_strdup_printf("%s/%zu", guess->name, guess->sizes[i]);
        const Check *check = run_find_check(run, name, SIDE_HEAD);
        if (!check || check->status == STATUS_PASSED)
            continue;
        if (!is_last && guess_revise(guess, check, guess->sizes[i]))
            return;
        guess->problem = describe(check);
        break;
    }
    guess->settled = TRUE;
}

static Run *attempt(const char *suite, const Request *model, GError **error) {
    g_autoptr(Scratch) scratch = scratch_new(error);
    g_autofree char *path = scratch ? g_build_filename(scratch->path, TRIAL_SUITE, NULL) : NULL;
    if (!path || !g_file_set_contents_full(path, suite, -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
        return NULL;
    Tree tree = {.root = scratch->path, .label = scratch->path};
    const char *const suites[] = {TRIAL_SUITE, NULL};
    Request request = *model;
    request.suites = suites;
    request.sides[SIDE_HEAD].tree = &tree;
    return measure_request(&request, error);
}

gboolean attempts_settle(GPtrArray *guesses, const char *path, const KernelFile *file, const Request *request,
                         GError **error) {
    for (guint attempts = 1;; attempts++) {
        g_autoptr(GPtrArray) open = g_ptr_array_new();
        for (guint i = 0; i < guesses->len; i++)
            if (!((Guess *)guesses->pdata[i])->settled)
                g_ptr_array_add(open, guesses->pdata[i]);
        if (!open->len)
            return TRUE;
        g_autofree char *suite = compose_suite(path, file, open);
        g_autoptr(Run) run = attempt(suite, request, error);
        if (!run)
            return FALSE;
        for (guint i = 0; i < open->len; i++)
            judge(open->pdata[i], run, attempts == MAX_ATTEMPTS);
    }
}
