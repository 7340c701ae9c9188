#include "git/log.h"

#include <string.h>

GPtrArray *log_line(const char *tip, GError **error) {
    /* Unlike `git log`, rev-list follows none of the user's settings for display. */
    g_autofree char *output = git_run(GIT_HERE, error, "rev-list", "--first-parent", "--reverse",
                                      "--encoding=UTF-8", "--format=%H %cI %s", tip, "--", NULL);
    if (!output)
        return NULL;
    GPtrArray *commits = commits_new();
    for (char *rest = output, *line; (line = strsep(&rest, "\n"));) {
        if (!*line || g_str_has_prefix(line, "commit "))
            continue;
        const char *hash = strsep(&line, " ");
        const char *date = strsep(&line, " ");
        commits_add(commits, hash, date, line);
    }
    return commits;
}

gboolean log_count(const char *base, const char *tip, guint *count, GError **error) {
    g_autofree char *output =
        git_run(GIT_HERE, error, "rev-list", "--first-parent", "--count", tip, "--not", base, "--", NULL);
    *count = output ? (guint)g_ascii_strtoull(output, NULL, 10) : 0;
    return output != NULL;
}

static void touch_clear(gpointer touch) {
    g_free(((Touch *)touch)->path);
}

/* A record starts with both modes, as in ":100644 100755". */
static TouchKind kind_of(const char *record) {
    if (g_str_has_prefix(record, ":100") && strstr(record, " 100") == record + strlen(":100644"))
        return TOUCH_EDITED;
    gboolean is_added = g_str_has_prefix(record, ":000000 100");
    gboolean is_deleted = g_str_has_prefix(record, ":100") && g_str_has_suffix(record, " D");
    return is_added || is_deleted ? TOUCH_LISTED : TOUCH_OTHER;
}

GArray *log_touches(const char *base, const char *head, GError **error) {
    g_autofree char *output = git_run(GIT_HERE, error, "diff-tree", "-r", "-z", "--no-renames",
                                      "--ignore-submodules=none", base, head, "--", NULL);
    if (!output)
        return NULL;
    GArray *touches = g_array_new(FALSE, FALSE, sizeof(Touch));
    g_array_set_clear_func(touches, touch_clear);
    for (const char *record = output; *record; record = git_next_record(git_next_record(record))) {
        Touch touch = {kind_of(record), g_strdup(git_next_record(record))};
        g_array_append_val(touches, touch);
    }
    return touches;
}
