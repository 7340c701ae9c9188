#include "support/sandbox.h"

#include <string.h>
#include <sys/wait.h>

static char **clean_environment(const char *temporary) {
    char **environment = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "GIT") || g_str_equal(*name, "CI") || g_str_equal(*name, "NO_COLOR"))
            environment = g_environ_unsetenv(environment, *name);
    g_autofree char *path = g_strconcat(BINARY_DIR ":", g_getenv("PATH"), NULL);
    const char *const settings[][2] = {
        {"PATH", path},
        {"SOURCE_DIR", SOURCE_DIR},
        {"TMPDIR", temporary},
        {"GIT_CONFIG_GLOBAL", "/dev/null"},
        {"GIT_CONFIG_SYSTEM", "/dev/null"},
        {"GIT_AUTHOR_NAME", "test"},
        {"GIT_AUTHOR_EMAIL", "test@example.com"},
        {"GIT_COMMITTER_NAME", "test"},
        {"GIT_COMMITTER_EMAIL", "test@example.com"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        environment = g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE);
    return environment;
}

Sandbox *sandbox_new(void) {
    Sandbox *box = g_new0(Sandbox, 1);
    box->scratch = scratch_new(NULL);
    g_assert_nonnull(box->scratch);
    box->root = g_build_filename(box->scratch->path, "project", NULL);
    g_autofree char *temporary = g_build_filename(box->scratch->path, "tmp", NULL);
    g_assert_no_errno(g_mkdir_with_parents(box->root, 0777));
    g_assert_no_errno(g_mkdir_with_parents(temporary, 0777));
    box->environment = clean_environment(temporary);
    return box;
}

static void forget_output(Sandbox *box) {
    g_clear_pointer(&box->out, g_free);
    g_clear_pointer(&box->err, g_free);
    g_clear_pointer(&box->json, json_decref);
}

void sandbox_free(Sandbox *box) {
    forget_output(box);
    scratch_free(box->scratch);
    g_strfreev(box->environment);
    g_free(box->root);
    g_free(box);
}

char *sandbox_path(const Sandbox *box, const char *path) {
    return g_build_filename(box->root, path, NULL);
}

void sandbox_write(Sandbox *box, const char *path, const char *contents) {
    g_autofree char *file = sandbox_path(box, path);
    g_autofree char *folder = g_path_get_dirname(file);
    g_assert_no_errno(g_mkdir_with_parents(folder, 0777));
    g_assert_true(g_file_set_contents_full(file, contents, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL));
}

char *sandbox_read(const Sandbox *box, const char *path) {
    g_autofree char *file = sandbox_path(box, path);
    g_autoptr(GError) error = NULL;
    char *contents = NULL;
    g_file_get_contents(file, &contents, NULL, &error);
    g_assert_no_error(error);
    return contents;
}

void sandbox_setenv(Sandbox *box, const char *name, const char *value) {
    box->environment = g_environ_setenv(box->environment, name, value, TRUE);
}

int sandbox_run(Sandbox *box, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    forget_output(box);
    char *argv[] = {"/bin/bash", "-c", line, NULL};
    g_autoptr(GError) error = NULL;
    int status = 0;
    g_spawn_sync(box->root, argv, box->environment, G_SPAWN_STDIN_FROM_DEV_NULL, NULL, NULL, &box->out,
                 &box->err, &status, &error);
    g_assert_no_error(error);
    box->json = json_loads(box->out, 0, NULL);
    box->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return box->status;
}

void sandbox_assert_status(const Sandbox *box, int status, int expected, const char *location) {
    if (status != expected)
        g_error("%s: exit status %d, not %d\n%s\n%s", location, status, expected, box->out, box->err);
}

void sandbox_commit(Sandbox *box, const char *message) {
    g_autofree char *quoted = g_shell_quote(message);
    sandbox_expect(
        box, 0, "{ test -e .git || git init -q -b main; } && git add -A && git commit -q --allow-empty -m %s",
        quoted);
}

static const json_t *find_entry(const Sandbox *box, const char *list, const char *name, const char *side) {
    const json_t *entries = json_object_get(box->json, list);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        if (g_strcmp0(json_get_text(entry, "name"), name) == 0 &&
            (!side || g_strcmp0(json_get_text(entry, "side"), side) == 0))
            return entry;
    }
    g_error("no %s in \"%s\" of\n%s\n%s", name, list, box->out, box->err);
}

const json_t *sandbox_row(const Sandbox *box, const char *name) {
    return find_entry(box, "rows", name, NULL);
}

const json_t *sandbox_check(const Sandbox *box, const char *name, const char *side) {
    return find_entry(box, "checks", name, side);
}

void assert_containment(const char *text, const char *part, gboolean expected, const char *location) {
    if (!text || (strstr(text, part) != NULL) != expected)
        g_error("%s: %s \"%s\" in\n%s", location, expected ? "no" : "unwanted", part, text ? text : "(null)");
}
