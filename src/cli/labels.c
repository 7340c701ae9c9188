#include "cli/labels.h"

#include <string.h>

#include "catalog/builds.h"

/* The entry that holds for the variable of `entry`, which is the last; or NULL. */
static const char *find_setting(const char *const *environment, const char *entry) {
    const char *found = NULL;
    for (; environment && *environment; environment++)
        if (strncmp(*environment, entry, strcspn(entry, "=") + 1) == 0)
            found = *environment;
    return found;
}

/* Of two paths, the folders in which they differ. */
static char *shorten(const char *value, const char *other) {
    g_auto(GStrv) own = g_strsplit(value, "/", -1);
    g_auto(GStrv) others = g_strsplit(other, "/", -1);
    guint length = g_strv_length(own);
    guint end = length;
    guint other_end = g_strv_length(others);
    guint start = 0;
    while (start + 1 < MIN(end, other_end) && g_str_equal(own[start], others[start]))
        start++;
    while (start + 1 < MIN(end, other_end) && g_str_equal(own[end - 1], others[other_end - 1])) {
        end--;
        other_end--;
    }
    /* The root alone is not worth leaving out. */
    start = start == 1 && !*own[0] ? 0 : start;
    GString *text = g_string_new(start ? "…/" : "");
    for (guint i = start; i < end; i++)
        g_string_append_printf(text, "%s%s", i > start ? "/" : "", own[i]);
    return g_string_free(g_string_append(text, end < length ? "/…" : ""), FALSE);
}

static char *name_setting(const char *entry, const char *other, Side side) {
    int length = (int)strcspn(entry, "=");
    if (!is_runtime_setting(entry))
        return g_strdup_printf("%s's %.*s", SIDE_NAMES[side], length, entry);
    g_autofree char *value = shorten(entry + length + 1, other ? other + length + 1 : "");
    return g_strdup_printf("%.*s=%s", length, entry, value);
}

static void add_differences(GPtrArray *parts, const SideRequest *own, const SideRequest *other, Side side) {
    if (own->device && g_strcmp0(own->device, other->device) != 0)
        g_ptr_array_add(parts,
                        g_strconcat(g_ascii_isdigit(*own->device) ? "device " : "", own->device, NULL));
    for (const char *const *entry = own->environment; entry && *entry; entry++) {
        const char *theirs = find_setting(other->environment, *entry);
        if (find_setting(own->environment, *entry) == *entry && g_strcmp0(*entry, theirs) != 0)
            g_ptr_array_add(parts, name_setting(*entry, theirs, side));
    }
    if (own->options && *own->options && g_strcmp0(own->options, other->options) != 0)
        g_ptr_array_add(parts, g_strdup(own->options));
}

void labels_name_sides(SideRequest sides[SIDE_COUNT]) {
    g_autoptr(GPtrArray) base = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) head = g_ptr_array_new_with_free_func(g_free);
    add_differences(base, &sides[SIDE_BASE], &sides[SIDE_HEAD], SIDE_BASE);
    add_differences(head, &sides[SIDE_HEAD], &sides[SIDE_BASE], SIDE_HEAD);
    if (!base->len && !head->len)
        return;
    gboolean same_tree = g_str_equal(sides[SIDE_BASE].tree->root, sides[SIDE_HEAD].tree->root) ||
                         g_str_equal(sides[SIDE_BASE].tree->label, sides[SIDE_HEAD].tree->label);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        GPtrArray *parts = side == SIDE_BASE ? base : head;
        if (!same_tree || !parts->len)
            g_ptr_array_insert(parts, 0, g_strdup(same_tree ? "default" : sides[side].tree->label));
        g_ptr_array_add(parts, NULL);
        g_autofree char *joined = g_strjoinv(" ", (char **)parts->pdata);
        g_autofree char *label = g_utf8_make_valid(joined, -1);
        sides[side].label = g_intern_string(label);
    }
}
