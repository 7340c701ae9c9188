#include "model/history.h"

const char *const LINK_KIND_NAMES[] = {"unchanged", "paired", "start", "workload", "untimed", "anchor", NULL};
const char *const ANSWER_NAMES[] = {"found", "no-change", "hidden", "gradual", "unconfirmed", NULL};

static void commit_free(gpointer data) {
    Commit *commit = data;
    g_free(commit->hash);
    g_free(commit->date);
    g_free(commit->subject);
    g_free(commit);
}

GPtrArray *commits_new(void) {
    return g_ptr_array_new_with_free_func(commit_free);
}

void commits_add(GPtrArray *commits, const char *hash, const char *date, const char *subject) {
    Commit *commit = g_new(Commit, 1);
    *commit = (Commit){g_strdup(hash ? hash : ""), g_strdup(date ? date : ""),
                       g_utf8_make_valid(subject ? subject : "", -1)};
    g_ptr_array_add(commits, commit);
}
