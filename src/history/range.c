#include "history/range.h"

#include <string.h>

#include "git/revision.h"
#include "support/error.h"

void range_free(Range *range) {
    g_clear_pointer(&range->commits, g_ptr_array_unref);
    g_free(range);
}

static char *resolve(const Repository *repository, const char *name, GError **error) {
    if (*name == '.' || *name == '/')
        return fail_null(
            error, "\"%s\" is a directory, and a history is made of commits; name one, such as HEAD", name);
    return revision_resolve(repository, name, error);
}

static gboolean find_first(Range *range, const Repository *repository, const char *first, const char *last,
                           GError **error) {
    const char *tip = commit_at(range->commits, range_last(range))->hash;
    g_autofree char *base = resolve(repository, first, error);
    guint count = 0;
    if (!base || !log_count(base, tip, &count, error))
        return FALSE;
    if (count == 0 && !g_str_equal(base, tip))
        return fail(error, "%s comes after %s; name the older commit first", first, last);
    range->first = MAX(range_last(range) - (int)count, 0);
    return TRUE;
}

Range *range_between(const char *first, const char *last, GError **error) {
    g_autoptr(Repository) repository = repository_open(error);
    g_autofree char *tip = repository ? resolve(repository, last, error) : NULL;
    if (!tip)
        return NULL;
    g_autoptr(Range) range = g_new(Range, 1);
    *range = (Range){log_line(tip, error), FROM_WHAT_IS_STORED, repository->is_shallow};
    gboolean found = range->commits && (!first || find_first(range, repository, first, last, error));
    return found ? g_steal_pointer(&range) : NULL;
}

Range *range_parse(const char *text, GError **error) {
    if (!text || !strstr(text, ".."))
        return range_between(NULL, text ? text : "HEAD", error);
    if (strstr(text, "..."))
        return fail_null(error, "\"%s\" is not one line of commits; write OLD..NEW, with two dots", text);
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    return range_between(*ends[0] ? ends[0] : "HEAD", *ends[1] ? ends[1] : "HEAD", error);
}
