#include "git/revision.h"

#include <string.h>

#include "support/error.h"

#define NAME_THE_BASE "name the base, as in `clgauge compare BRANCH`"
#define LOCAL_PREFIX "refs/heads/"
#define REMOTE_PREFIX "refs/remotes/"

static char *find_commit(const char *name) {
    /* ":/text" gets no suffix, since it would become part of the text that git searches for. */
    g_autofree char *peeled = g_strconcat(name, g_str_has_prefix(name, ":/") ? "" : "^{commit}", NULL);
    g_autofree char *hash =
        git_run(GIT_HERE, NULL, "rev-parse", "--verify", "--quiet", "--end-of-options", peeled, NULL);
    /* Git also accepts "^main", and prints "^" before the hash. */
    return hash && g_ascii_isxdigit(*hash) ? g_strdup(g_strchomp(hash)) : NULL;
}

static gboolean check_has_commits(GError **error) {
    g_autofree char *head = find_commit("HEAD");
    return head || fail(error, "the current branch has no commits yet; commit first, or name both sides as "
                               "directories, as in `clgauge compare ../old .`");
}

/* The refspec is there because a shallow clone usually follows one branch only. */
static char *fetch_command(const Repository *repository) {
    g_autofree char *listed = git_run(GIT_HERE, NULL, "remote", NULL);
    g_auto(GStrv) remotes = g_strsplit(listed ? g_strchomp(listed) : "", "\n", -1);
    const char *remote =
        !remotes[0] || g_strv_contains((const char *const *)remotes, "origin") ? "origin" : remotes[0];
    return g_strdup_printf("git fetch %s%s '+refs/heads/*:refs/remotes/%s/*'",
                           repository->is_shallow ? "--unshallow " : "", remote, remote);
}

static char *fail_shallow(const Repository *repository, const char *missing, GError **error) {
    g_autofree char *command = fetch_command(repository);
    return fail_null(error,
                     "cannot find %s: this is a shallow clone; fetch the rest (in GitHub Actions, check out "
                     "with fetch-depth: 0):\n  %s",
                     missing, command);
}

char *revision_resolve(const Repository *repository, const char *name, GError **error) {
    char *commit = find_commit(name);
    if (commit)
        return commit;
    g_autofree char *remote = g_strconcat(REMOTE_PREFIX "origin/", name, NULL);
    commit = g_str_has_prefix(name, "HEAD") || !*name ? NULL : find_commit(remote);
    if (commit)
        return commit;
    g_autofree char *what = g_strdup_printf("revision \"%s\"", name);
    if (g_file_test(name, G_FILE_TEST_IS_DIR))
        return fail_null(error, "unknown %s; for the directory of that name, write ./%s", what, name);
    if (strstr(name, ".."))
        return fail_null(
            error,
            "unknown %s: a side is one commit, not a range; name two, as in `clgauge compare main feature`",
            what);
    if (repository->is_shallow)
        return fail_shallow(repository, what, error);
    if (!check_has_commits(error))
        return NULL;
    return fail_null(
        error,
        "unknown %s: it names no commit here; `git branch --all` lists the branches, `git fetch` "
        "brings new ones, and a directory starts with . or /",
        what);
}

/* Its texts point into the list that git printed. */
typedef struct {
    const char *ref, *name;
    const char *remote; /* it ends at the slash before the name; NULL for a local branch */
    const char *target; /* the name of the branch that a remote's HEAD points to; else NULL */
} Branch;

static Branch *branch_new(const char *ref, const char *target) {
    gboolean is_remote = g_str_has_prefix(ref, REMOTE_PREFIX);
    const char *name = ref + strlen(is_remote ? REMOTE_PREFIX : LOCAL_PREFIX);
    const char *slash = is_remote ? strchr(name, '/') : NULL;
    gboolean is_head = slash && *target && g_str_equal(slash + 1, "HEAD");
    Branch branch = {ref, slash ? slash + 1 : name, slash ? name : NULL, is_head ? target : NULL};
    return g_memdup2(&branch, sizeof branch);
}

/* Lists the local branches and those of the project's own remotes. If origin exists, any remote but it and
 * upstream is somebody's fork, whose main may hold the very change that is to be measured. */
static GPtrArray *list_branches(char *refs) {
    gboolean has_origin = strstr(refs, REMOTE_PREFIX "origin/") != NULL;
    GPtrArray *branches = g_ptr_array_new_with_free_func(g_free);
    for (char *line; (line = strsep(&refs, "\n")) && *line;) {
        const char *ref = strsep(&line, " ");
        if (!has_origin || g_str_has_prefix(ref, LOCAL_PREFIX) ||
            g_str_has_prefix(ref, REMOTE_PREFIX "origin/") ||
            g_str_has_prefix(ref, REMOTE_PREFIX "upstream/"))
            g_ptr_array_add(branches, branch_new(ref, line));
    }
    return branches;
}

static char *first_present(const GPtrArray *branches, const char *const *names) {
    for (; *names; names++)
        for (guint i = 0; i < branches->len; i++)
            if (g_str_equal(((const Branch *)branches->pdata[i])->name, *names))
                return g_strdup(*names);
    return NULL;
}

/* Guesses the default branch from the branches' names alone. */
static char *usual_branch(const GPtrArray *branches) {
    char *name = first_present(branches, (const char *const[]){"main", "master", NULL});
    if (name)
        return name;
    g_autofree char *configured = git_run(GIT_HERE, NULL, "config", "init.defaultBranch", NULL);
    name = first_present(
        branches, (const char *const[]){configured ? g_strchomp(configured) : "", "trunk", "develop", NULL});
    /* A sole local branch is the default. A clone's sole branch is not: it is likely the change. */
    const Branch *only = branches->len == 1 ? branches->pdata[0] : NULL;
    return !name && only && !only->remote ? g_strdup(only->name) : name;
}

/* Given several copies of the branch, git finds the merge base that is nearest to HEAD. So a stale local main
 * does not matter, and on main itself the answer is HEAD, pushed or not. */
static char *merge_base_with(const GPtrArray *branches, const char *name) {
    const char *refs[4] = {NULL};
    size_t count = 0;
    for (guint i = 0; i < branches->len && count < G_N_ELEMENTS(refs); i++) {
        const Branch *branch = branches->pdata[i];
        if (g_str_equal(branch->name, name))
            refs[count++] = branch->ref;
    }
    char *hash = git_run(GIT_HERE, NULL, "merge-base", "HEAD", refs[0], refs[1], refs[2], refs[3], NULL);
    return hash ? g_strchomp(hash) : NULL;
}

/* A server's HEAD is its default branch, but a local checkout's is whatever its owner was working on. */
static gboolean may_be_topic_branch(const Branch *head) {
    if (g_strv_contains((const char *const[]){"main", "master", "trunk", "develop", NULL}, head->target))
        return FALSE;
    g_autofree char *remote = g_strndup(head->remote, strcspn(head->remote, "/"));
    g_autofree char *url = git_run(GIT_HERE, NULL, "remote", "get-url", remote, NULL);
    const char *path = url ? g_strchomp(url) : "";
    path += g_str_has_prefix(path, "file://") ? strlen("file://") : 0;
    if (!g_path_is_absolute(path))
        return FALSE;
    g_autofree char *is_bare =
        git_run((GitPlace){.folder = path}, NULL, "rev-parse", "--is-bare-repository", NULL);
    return g_strcmp0(is_bare, "true\n") != 0;
}

static gboolean is_checked_out_or_detached(const char *name) {
    g_autofree char *current = git_run(GIT_HERE, NULL, "branch", "--show-current", NULL);
    return !current || !*g_strchomp(current) || g_str_equal(current, name);
}

/* Whether HEAD left the branch `name` later than it left `other`. */
static gboolean is_nearer(const GPtrArray *branches, const char *name, const char *other) {
    g_autofree char *own = merge_base_with(branches, name);
    g_autofree char *theirs = merge_base_with(branches, other);
    g_autofree char *is_older =
        own && theirs ? git_run(GIT_HERE, NULL, "merge-base", "--is-ancestor", own, theirs, NULL) : NULL;
    return own && !is_older;
}

static char *default_branch(const Repository *repository, const GPtrArray *branches) {
    const Branch *head = NULL;
    for (guint i = 0; i < branches->len && !head; i++)
        if (((const Branch *)branches->pdata[i])->target)
            head = branches->pdata[i];
    if (head && !may_be_topic_branch(head))
        return g_strdup(head->target);
    g_autofree char *usual = usual_branch(branches);
    if (!head)
        return g_steal_pointer(&usual);
    /* A branch cannot be the base of its own change, and a shallow clone may lack the right one. */
    gboolean prefers_usual = is_checked_out_or_detached(head->target)
                                 ? usual || repository->is_shallow
                                 : usual && !is_nearer(branches, head->target, usual);
    return g_strdup(prefers_usual ? usual : head->target);
}

char *revision_merge_base(const Repository *repository, char **branch, GError **error) {
    g_autofree char *refs = git_run(GIT_HERE, error, "for-each-ref", "--format=%(refname) %(symref:lstrip=3)",
                                    LOCAL_PREFIX, REMOTE_PREFIX, NULL);
    if (!refs)
        return NULL;
    g_autoptr(GPtrArray) branches = list_branches(refs);
    g_autofree char *name = default_branch(repository, branches);
    char *commit = name ? merge_base_with(branches, name) : NULL;
    if (commit) {
        *branch = g_steal_pointer(&name);
        return commit;
    }
    if (!check_has_commits(error))
        return NULL;
    if (repository->is_shallow)
        return fail_shallow(repository, "the merge base with the default branch", error);
    if (name)
        return fail_null(error, "HEAD and %s share no history, so they have no merge base; " NAME_THE_BASE,
                         name);
    g_autofree char *command = fetch_command(repository);
    return fail_null(error,
                     "cannot tell the default branch: there is no origin/HEAD, main or master; " NAME_THE_BASE
                     ", or if this clone lacks it, fetch it:\n  %s",
                     command);
}
