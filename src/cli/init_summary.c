#include "cli/init_summary.h"

#include <stdio.h>
#include <string.h>

#include "init/clues.h"

enum { NAMES_SHOWN = 8 };

InitSummary *init_summary_new(void) {
    return g_memdup2(&(InitSummary){.causes = json_object(), .skipped = json_object()}, sizeof(InitSummary));
}

void init_summary_free(InitSummary *summary) {
    json_decref(summary->causes);
    json_decref(summary->skipped);
    g_free(summary);
}

static void add_name(json_t *causes, const char *cause, const char *name) {
    if (!json_object_get(causes, cause))
        json_object_set_new(causes, cause, json_array());
    json_array_append_new(json_object_get(causes, cause), json_from_text(name));
}

void init_summary_skip(InitSummary *summary, const char *name, const char *cause) {
    add_name(summary->skipped, cause, name);
}

static void count(InitSummary *summary, const char *kernel, const Problem *problem) {
    summary->kernels++;
    summary->passed += !problem;
    if (problem)
        add_name(summary->causes, problem->cause, kernel);
}

/* The advice is only for an error that it could mend. */
static void tell_problem(const char *name, const Problem *problem) {
    (void)fprintf(stderr, "%s is left out: %s\n", name, problem->detail);
    if (!g_str_equal(problem->cause, CAUSE_UNCOMPILED))
        return;
    if (clue_found(problem->detail, "file not found"))
        (void)fputs("If the header lies elsewhere, name its folder with --options \"-I FOLDER\"\n", stderr);
    else if (clue_found(problem->detail, "unknown type name|undeclared|implicit declaration|is undefined"))
        (void)fputs(
            "If your program supplies what is missing, give it with --define NAME=VALUE or --prelude FILE\n",
            stderr);
}

static void tell_guess(const Guess *guess) {
    if (guess->is_left_out) {
        tell_problem(guess->kernel, guess->problem);
        return;
    }
    if (guess->problem)
        (void)fprintf(stderr, "%s: no guess passed; correct the suite, or else the kernel.\n%s\n",
                      guess->name, guess->problem->detail);
    else
        (void)fprintf(stderr, "%s: the guesses pass the checks\n", guess->name);
    if (guess->alternative)
        (void)fputs("  is this right? the scalars and integers: changed after the first ones failed\n",
                    stderr);
    if (guess->has_more_local)
        (void)fputs("  is this right? local memory: enlarged after an access out of bounds\n", stderr);
    if (guess->is_regrouped)
        (void)fputs("  is this right? the work-group: changed after a fault\n", stderr);
    for (guint i = 0; i < guess->slots->len; i++)
        if (guess_slot(guess, i)->kind == SLOT_BUFFER && guess_slot(guess, i)->reason)
            (void)fprintf(stderr, "  is this right? %s: %s\n", guess_slot(guess, i)->name,
                          guess_slot(guess, i)->reason);
}

void init_summary_add(InitSummary *summary, const char *name, const KernelFile *file,
                      const GPtrArray *guesses) {
    guint before = summary->kernels;
    if (file->problem)
        tell_problem(name, file->problem);
    for (guint i = 0; i < file->omissions->len; i++) {
        const Omission *omission = file->omissions->pdata[i];
        if (!file->problem)
            tell_problem(omission->name, omission->problem);
        if (omission->is_kernel)
            count(summary, omission->name, omission->problem);
    }
    for (guint i = 0; i < guesses->len; i++) {
        const Guess *guess = guesses->pdata[i];
        tell_guess(guess);
        count(summary, guess->name, guess->problem);
    }
    const Problem *problem = file->problem || !file->omissions->len
                                 ? file->problem
                                 : ((const Omission *)file->omissions->pdata[0])->problem;
    summary->has_broken_file |= problem != NULL;
    if (summary->kernels == before)
        init_summary_skip(summary, name, problem ? problem->cause : "it has no kernel");
}

static int compare_by_count(const void *a, const void *b, void *causes) {
    size_t first = json_array_size(json_object_get(causes, *(const char *const *)a));
    size_t second = json_array_size(json_object_get(causes, *(const char *const *)b));
    return (first < second) - (first > second);
}

static void print_causes(json_t *causes, const char *thing) {
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    const char *cause = NULL;
    json_t *names = NULL;
    json_object_foreach (causes, cause, names)
        g_ptr_array_add(order, (void *)cause);
    g_ptr_array_sort_with_data(order, compare_by_count, causes);
    for (guint i = 0; i < order->len; i++) {
        names = json_object_get(causes, order->pdata[i]);
        size_t size = json_array_size(names);
        (void)fprintf(stderr, "%5zu %s%s: %s (", size, thing, size == 1 ? "" : "s",
                      (const char *)order->pdata[i]);
        for (size_t n = 0; n < MIN(size, NAMES_SHOWN); n++)
            (void)fprintf(stderr, "%s%s", n ? ", " : "", json_string_value(json_array_get(names, n)));
        (void)fputs(size > NAMES_SHOWN ? ", ...)\n" : ")\n", stderr);
    }
}

void init_summary_print(const InitSummary *summary) {
    (void)fprintf(stderr, "\n%u of %u kernel%s got a case that passes%s\n", summary->passed, summary->kernels,
                  summary->kernels == 1 ? "" : "s",
                  json_object_size(summary->causes) || json_object_size(summary->skipped)
                      ? ". The rest, by cause:"
                      : ".");
    print_causes(summary->causes, "kernel");
    print_causes(summary->skipped, "file");
}
