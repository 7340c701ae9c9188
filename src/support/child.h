/* Starts other programs. No child sees a forge token, and none outlives clgauge. */
#pragma once

#include <gio/gio.h>

/* Returns a launcher for such children, which the caller owns. */
GSubprocessLauncher *child_launcher_new(GSubprocessFlags flags);

/* Runs `argv` to its end with `input` (or nothing) on standard input, and returns its standard output, which
 * the caller frees. A non-zero exit is an error that holds its standard error. A program that is not
 * installed is G_SPAWN_ERROR_NOENT. `folder` and `environment` (K=V entries to add) may be NULL. */
char *child_run(const char *const *argv, const char *folder, const char *const *environment,
                const char *input, GError **error);

/* Returns the path of a file beside the running executable. The caller frees it. */
char *child_companion(const char *name, GError **error);

/* Adds K=V entries to a launcher's environment. A bare K removes the variable. */
void child_set_environment(GSubprocessLauncher *launcher, const char *const *environment);
