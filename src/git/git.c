#include "git/git.h"

#include <stdlib.h>
#include <string.h>

#include "support/child.h"
#include "support/error.h"

/* A name without a value is unset. Git sets several of them when it runs a hook, and they would point every
 * command here at the hook's repository and index. */
static const char *const ENVIRONMENT[] = {
    "GIT_DIR",    "GIT_COMMON_DIR",       "GIT_WORK_TREE",         "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C",       NULL,
};

char *git_run(GitPlace place, GError **error, ...) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    /* A split index would keep its shared part in the repository. */
    g_strv_builder_add_many(builder, "git", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=", "-c",
                            "core.splitIndex=false", NULL);
    if (place.folder)
        g_strv_builder_add_many(builder, "-C", place.folder, NULL);
    if (place.git_dir)
        g_strv_builder_add_many(builder, "--git-dir", place.git_dir, "--work-tree", ".", NULL);
    va_list arguments;
    va_start(arguments, error);
    for (const char *argument; (argument = va_arg(arguments, const char *));)
        g_strv_builder_add(builder, argument);
    va_end(arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);

    g_autofree char *index = place.index ? g_strconcat("GIT_INDEX_FILE=", place.index, NULL) : NULL;
    g_strv_builder_addv(builder, (const char **)ENVIRONMENT);
    g_strv_builder_add_many(builder, index, NULL);
    g_auto(GStrv) environment = g_strv_builder_end(builder);
    return child_run((const char *const *)argv, NULL, (const char *const *)environment, NULL, error);
}

const char *git_next_record(const char *record) {
    return record + strlen(record) + 1;
}

static void explain_no_repository(const GError *cause, GError **error) {
    const char *directories = "or name both sides as directories, as in `clgauge compare ../old .`";
    g_autofree char *here = g_get_current_dir();
    if (g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
        (void)fail(error, "git is not installed; install it (apt-get install git), %s", directories);
    else if (strstr(cause->message, "not a git repository"))
        (void)fail(error, "%s is not in a git repository; run clgauge inside one, %s", here, directories);
    else
        g_propagate_error(error, g_error_copy(cause));
}

Repository *repository_open(GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autofree char *output = git_run(GIT_HERE, &cause, "rev-parse", "--is-shallow-repository", "--git-dir",
                                      "--git-common-dir", "--show-cdup", NULL);
    if (!output) {
        explain_no_repository(cause, error);
        return NULL;
    }
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    guint count = g_strv_length(lines);
    g_autoptr(Repository) repository = g_new0(Repository, 1);
    if (count >= 4) {
        repository->is_shallow = g_str_equal(lines[0], "true");
        repository->git_dir = realpath(lines[1], NULL);
        repository->common_dir = realpath(lines[2], NULL);
    }
    /* --show-cdup prints an empty line at the top, and no line in a bare repository. */
    if (count >= 5)
        repository->top = realpath(*lines[3] ? lines[3] : ".", NULL);
    if (!repository->git_dir || !repository->common_dir)
        return fail_null(error, "git names a repository that cannot be found; check it with `git status`");
    return g_steal_pointer(&repository);
}

void repository_free(Repository *repository) {
    free(repository->top);
    free(repository->git_dir);
    free(repository->common_dir);
    g_free(repository);
}
