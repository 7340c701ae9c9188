#include "support/child.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>

#include "support/error.h"

static const char *const FORGE_TOKENS[] = {
    "GITHUB_TOKEN",          "GH_TOKEN",
    "GH_ENTERPRISE_TOKEN",   "GITHUB_ENTERPRISE_TOKEN",
    "ACTIONS_RUNTIME_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN",
    "INPUT_TOKEN",           "INPUT_GITHUB_TOKEN",
    "GITLAB_TOKEN",          "CI_JOB_TOKEN",
};

static void die_with_parent(G_GNUC_UNUSED gpointer unused) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

GSubprocessLauncher *child_launcher_new(GSubprocessFlags flags) {
    GSubprocessLauncher *launcher = g_subprocess_launcher_new(flags);
    for (size_t i = 0; i < G_N_ELEMENTS(FORGE_TOKENS); i++)
        g_subprocess_launcher_unsetenv(launcher, FORGE_TOKENS[i]);
    g_subprocess_launcher_set_child_setup(launcher, die_with_parent, NULL, NULL);
    return launcher;
}

char *child_companion(const char *name, GError **error) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    g_autofree char *folder = self ? g_path_get_dirname(self) : NULL;
    return folder ? g_build_filename(folder, name, NULL) : NULL;
}

void child_set_environment(GSubprocessLauncher *launcher, const char *const *environment) {
    for (; environment && *environment; environment++) {
        g_auto(GStrv) parts = g_strsplit(*environment, "=", 2);
        if (parts[1])
            g_subprocess_launcher_setenv(launcher, parts[0], parts[1], TRUE);
        else
            g_subprocess_launcher_unsetenv(launcher, parts[0]);
    }
}

static char *text_of(GBytes *bytes) {
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    char *text = g_malloc0(size + 1);
    return size ? memcpy(text, data, size) : text;
}

char *child_run(const char *const *argv, const char *folder, const char *const *environment,
                const char *input, GError **error) {
    g_autoptr(GSubprocessLauncher) launcher =
        child_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE |
                           (input ? G_SUBPROCESS_FLAGS_STDIN_PIPE : G_SUBPROCESS_FLAGS_NONE));
    g_subprocess_launcher_set_cwd(launcher, folder);
    child_set_environment(launcher, environment);
    g_autoptr(GSubprocess) child = g_subprocess_launcher_spawnv(launcher, argv, error);
    g_autoptr(GBytes) in = input ? g_bytes_new_static(input, strlen(input)) : NULL;
    g_autoptr(GBytes) out = NULL;
    g_autoptr(GBytes) err = NULL;
    if (!child || !g_subprocess_communicate(child, in, NULL, &out, &err, error))
        return NULL;
    if (g_subprocess_get_successful(child))
        return text_of(out);
    g_autofree char *complaint = text_of(err);
    return fail_null(error, "%s failed: %s", argv[0], g_strstrip(complaint));
}
