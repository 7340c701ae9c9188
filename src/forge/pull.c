#include "forge/pull.h"

#include <string.h>

#include "support/error.h"

static const char *get_variable(const char *name) {
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

/* Returns the event that started the workflow, or NULL if there is none. */
static json_t *load_event(void) {
    const char *path = get_variable("GITHUB_EVENT_PATH");
    return path ? json_load_file(path, JSON_ALLOW_NUL, NULL) : NULL;
}

const char *pull_head_commit(const json_t *description) {
    return json_get_text(json_object_get(description, "head"), "sha");
}

static gint64 number_in_event(const json_t *event) {
    const json_t *const holders[] = {json_object_get(event, "pull_request"), json_object_get(event, "issue"),
                                     event};
    for (size_t i = 0; i < G_N_ELEMENTS(holders); i++)
        if (json_get_integer(holders[i], "number") > 0)
            return json_get_integer(holders[i], "number");
    static const char PREFIX[] = "refs/pull/";
    const char *ref = get_variable("GITHUB_REF");
    return ref && g_str_has_prefix(ref, PREFIX) ? g_ascii_strtoll(ref + strlen(PREFIX), NULL, 10) : 0;
}

/* The branch has to identify the pull request, since the event lists none for a fork. */
static void read_workflow_run(Pull *pull, const json_t *run) {
    const json_t *fork = json_object_get(run, "head_repository");
    const char *owner = json_get_text(json_object_get(fork, "owner"), "login");
    const char *branch = json_get_text(run, "head_branch");
    pull->commit = g_strdup(json_get_text(run, "head_sha"));
    if (owner && branch && pull->commit)
        pull->branch = g_strconcat(owner, ":", branch, NULL);
}

Pull *pull_from_environment(const char *repo, gint64 number, GError **error) {
    g_autoptr(json_t) event = load_event();
    g_autoptr(Pull) pull = g_new0(Pull, 1);
    pull->repo = g_strdup(repo ? repo : get_variable("GITHUB_REPOSITORY"));
    pull->number = number ? number : number_in_event(event);
    if (json_object_get(event, "workflow_run"))
        read_workflow_run(pull, json_object_get(event, "workflow_run"));
    else if (pull->number == number_in_event(event))
        pull->commit = g_strdup(pull_head_commit(json_object_get(event, "pull_request")));
    if (!pull->repo)
        return fail_null(error,
                         "no repository to comment in: GITHUB_REPOSITORY is not set. Give --repo OWNER/NAME");
    if (!g_regex_match_simple("\\A[\\w-][\\w.-]*/(?!\\.\\.?\\z)[\\w.-]+\\z", pull->repo, G_REGEX_RAW, 0))
        return fail_null(error, "\"%s\" is not a repository. Give --repo OWNER/NAME", pull->repo);
    if (pull->number <= 0 && !pull->branch)
        return fail_null(error, "no pull request to comment on: the CI's event names none. Give --pr NUMBER");
    return g_steal_pointer(&pull);
}

void pull_free(Pull *pull) {
    g_free(pull->repo);
    g_free(pull->commit);
    g_free(pull->branch);
    g_free(pull);
}

gboolean pull_find_number(Pull *pull, const Github *github, GError **error) {
    if (pull->number > 0)
        return TRUE;
    g_autofree char *head = g_uri_escape_string(pull->branch, ":/", FALSE);
    g_autofree char *path = g_strdup_printf("/repos/%s/pulls?state=open&head=%s", pull->repo, head);
    g_autoptr(json_t) candidates = github_list(github, path, error);
    for (size_t i = 0; i < json_array_size(candidates) && !pull->number; i++)
        if (g_strcmp0(pull_head_commit(json_array_get(candidates, i)), pull->commit) == 0)
            pull->number = json_get_integer(json_array_get(candidates, i), "number");
    return candidates != NULL;
}

char *pull_workflow_url(void) {
    g_autoptr(json_t) event = load_event();
    if (json_object_get(event, "workflow_run"))
        return g_strdup(json_get_text(json_object_get(event, "workflow_run"), "html_url"));
    const char *server = get_variable("GITHUB_SERVER_URL");
    const char *repo = get_variable("GITHUB_REPOSITORY");
    const char *run = get_variable("GITHUB_RUN_ID");
    return server && repo && run ? g_strdup_printf("%s/%s/actions/runs/%s", server, repo, run) : NULL;
}
