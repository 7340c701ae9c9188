#include "init/attempts.h"

#include <string.h>

#include "init/compose.h"
#include "init/files.h"
#include "report/wording.h"
#include "units/job.h"

enum { MAX_ATTEMPTS = 24 };

static Problem *problem_of_check(const Check *check) {
    const Fault *fault = check->faults->len ? check->faults->pdata[0] : NULL;
    g_autofree char *words = reasons_describe(fault ? fault->reason : check->reason);
    g_autofree char *plain = compose_strip_places(words);
    const char *kind = fault ? FAULT_KIND_NAMES[fault->kind] : NULL;
    g_autofree char *cause =
        fault ? g_strconcat("the fault ", kind, NULL) : g_strndup(plain, strcspn(plain, ",;("));
    g_autofree char *detail = fault ? g_strdup_printf("%s has the fault %s: %s", check->name, kind, plain)
                                    : g_strdup_printf("%s is skipped: %s", check->name, plain);
    return problem_new(g_strchomp(cause), detail);
}

static Problem *problem_of_result(const Check *check, const char *cause, const char *buffer) {
    g_autofree char *detail = g_strdup_printf("in %s, %s: %s", check->name, cause, buffer);
    return problem_new(cause, detail);
}

/* A case that computes nothing has no fault either. A buffer that was only thought to be changed may be an
 * input, so that counts only where no other is changed. */
static Problem *problem_of_results(const Guess *guess, const Check *check) {
    static const char UNWRITTEN[] = "an output stays unwritten";
    const char *idle = NULL;
    gboolean has_effect = FALSE;
    for (guint i = 0; i < check->not_run->len; i++) {
        const Reason *reason = check->not_run->pdata[i];
        const Slot *slot = guess_buffer_named(guess, json_get_text(reason->facts, "buffer"));
        if (reason->kind != REASON_NO_EXPECTATION || !slot)
            continue;
        if (json_object_get(reason->facts, "not_finite"))
            return problem_of_result(check, "an output is mostly NaN or infinite", slot->name);
        gboolean is_unchanged = json_object_get(reason->facts, "unchanged") != NULL;
        if (is_unchanged && slot->must_change)
            return problem_of_result(check, UNWRITTEN, slot->name);
        idle = is_unchanged ? slot->name : idle;
        has_effect |= !is_unchanged;
    }
    return idle && !has_effect ? problem_of_result(check, UNWRITTEN, idle) : NULL;
}

static char *case_name(const Guess *guess, guint size) {
    return g_strdup_printf("%s/%zu", guess->name, guess->sizes[size]);
}

static void judge(Guess *guess, const Run *run, gboolean is_last) {
    for (guint i = 0; i < GUESS_SIZES && !guess->problem; i++) {
        g_autofree char *name = case_name(guess, i);
        const Check *check = run_find_check(run, name, SIDE_HEAD);
        guess->is_doubted = check != NULL;
        if (!check ||
            (check->status != STATUS_PASSED && !is_last && guess_revise(guess, check, guess->sizes[i])))
            return;
        guess->problem =
            check->status == STATUS_PASSED ? problem_of_results(guess, check) : problem_of_check(check);
        guess->is_hopeless = check->status == STATUS_SKIPPED || check_has_kind(check, FAULT_BUILD);
    }
    guess->settled = TRUE;
}

static Run *check_guesses(const KernelFile *file, const GPtrArray *guesses, GError **error) {
    g_autoptr(Scratch) scratch = scratch_new(error);
    g_autofree char *suite = scratch ? compose_suite(scratch->path, file, guesses) : NULL;
    g_autofree char *path = suite ? g_build_filename(scratch->path, TRIAL_SUITE, NULL) : NULL;
    if (!path || !init_file_create(path, suite, error))
        return NULL;
    Request request = *file->project->request;
    request.suites = (const char *const[]){path, NULL};
    g_autoptr(GHashTable) names = request.units =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < guesses->len; i++) {
        const Guess *guess = guesses->pdata[i];
        for (guint size = 0; size < (guess->is_doubted ? 1 : GUESS_SIZES); size++)
            g_hash_table_add(names, case_name(guess, size));
    }
    return measure_request(&request, error);
}

/* A guess that the suite's calls refuse stops the whole run, so then each is tried alone. */
static void attempt(const KernelFile *file, const GPtrArray *guesses, gboolean is_last) {
    g_autoptr(GError) failure = NULL;
    g_autoptr(Run) run = check_guesses(file, guesses, &failure);
    for (guint i = 0; i < guesses->len; i++) {
        Guess *guess = guesses->pdata[i];
        if (run) {
            judge(guess, run, is_last);
        } else if (guesses->len > 1) {
            g_autoptr(GPtrArray) alone = g_ptr_array_new();
            g_ptr_array_add(alone, guess);
            attempt(file, alone, is_last);
        } else {
            g_autofree char *detail = compose_strip_places(failure->message);
            guess->problem = problem_new("its guess cannot be checked", detail);
            guess->settled = guess->is_left_out = TRUE;
        }
    }
}

/* The list may have gaps. */
static void settle(const KernelFile *file, const GPtrArray *guesses) {
    for (guint attempts = 1;; attempts++) {
        g_autoptr(GPtrArray) open = g_ptr_array_new();
        for (guint i = 0; i < guesses->len; i++)
            if (guesses->pdata[i] && !((Guess *)guesses->pdata[i])->settled)
                g_ptr_array_add(open, guesses->pdata[i]);
        if (!open->len)
            return;
        attempt(file, open, attempts >= MAX_ATTEMPTS);
    }
}

static gboolean has_same_values(const Guess *a, const Guess *b) {
    for (guint i = 0; i < a->slots->len; i++)
        if (g_strcmp0(guess_slot(a, i)->value, guess_slot(b, i)->value) != 0 ||
            guess_slot(b, i)->content == CONTENT_FEW)
            return FALSE;
    return TRUE;
}

/* Each guess that fails starts again with other scalars. The first one stands unless that passes. */
static void try_alternative(const KernelFile *file, GPtrArray *guesses, guint alternative) {
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(guess_free);
    for (guint i = 0; i < guesses->len; i++) {
        const Guess *first = guesses->pdata[i];
        g_ptr_array_add(others,
                        first->problem && !first->is_left_out && !first->is_hopeless
                            ? guess_new(file, json_array_get(file->kernels, i), first->name, alternative)
                            : NULL);
        if (others->pdata[i] && has_same_values(first, others->pdata[i]))
            g_clear_pointer(&others->pdata[i], guess_free);
    }
    settle(file, others);
    for (guint i = 0; i < guesses->len; i++) {
        if (!others->pdata[i] || ((Guess *)others->pdata[i])->problem)
            continue;
        guess_free(guesses->pdata[i]);
        guesses->pdata[i] = g_steal_pointer(&others->pdata[i]);
    }
}

GPtrArray *attempts_settle(const KernelFile *file, GHashTable *names) {
    GPtrArray *guesses = g_ptr_array_new_with_free_func(guess_free);
    for (size_t i = 0; i < json_array_size(file->kernels); i++) {
        const json_t *kernel = json_array_get(file->kernels, i);
        char *name = g_strdup(json_get_text(kernel, "name"));
        for (guint copy = 2; g_hash_table_contains(names, name); copy++) {
            g_free(name);
            name = g_strdup_printf("%s-%u", json_get_text(kernel, "name"), copy);
        }
        g_hash_table_add(names, name);
        g_ptr_array_add(guesses, guess_new(file, kernel, name, 0));
    }
    settle(file, guesses);
    for (guint alternative = 1; alternative < GUESS_ALTERNATIVES; alternative++)
        try_alternative(file, guesses, alternative);
    return guesses;
}
