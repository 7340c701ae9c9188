#include "suite/joining.h"

#include <string.h>

#include "suite/declarations.h"
#include "suite/files.h"

void joined_free(Joined *joined) {
    g_string_free(joined->name, TRUE);
    g_clear_pointer(&joined->whole, source_free);
    g_string_free(joined->marked, TRUE);
    g_free(joined);
}

static void add_mark(GString *marked, const char *name) {
    g_string_append(marked, "#line 1 \"");
    for (; *name; name++)
        g_string_append_printf(marked, "%s%c", strchr("\"\\", *name) ? "\\" : "",
                               g_ascii_iscntrl(*name) ? ' ' : *name);
    g_string_append(marked, "\"\n");
}

Joined *join_parts(const ProgramRequest *request, const char *root, GHashTable *cache, GPtrArray *files,
                   GError **error) {
    g_autoptr(Joined) joined = g_new(Joined, 1);
    *joined = (Joined){g_string_new(NULL), NULL, g_string_new(NULL)};
    g_autoptr(GString) whole = g_string_new(NULL);
    gboolean is_alone = !request->parts[1].file && !request->parts[1].text;
    for (guint i = 0; request->parts[i].file || request->parts[i].text; i++) {
        const SourcePart *part = &request->parts[i];
        char *path = part->file ? files_resolve(request->anchor, part->file) : NULL;
        if (path)
            g_ptr_array_add(files, path);
        g_autofree char *name = path       ? files_name(root, path)
                                : is_alone ? g_strdup(request->location)
                                           : g_strdup_printf("%s (part %u)", request->location, i + 1);
        g_autoptr(Source) given = path ? NULL : source_new(part->text, strlen(part->text));
        const Source *source = given ? given : source_cache_get(cache, path, name, error);
        if (!source)
            return NULL;
        g_autofree char *kept = declarations_remove(source->clean, request->without);
        /* The empty line ends a last line that a backslash continues. */
        const char *gap = i ? "\n\n" : "";
        g_string_append_printf(joined->name, "%s%s", i ? " + " : "", name);
        g_string_append(g_string_append(whole, gap), kept);
        g_string_append(joined->marked, gap);
        if (!is_alone || request->linked || request->is_linked)
            add_mark(joined->marked, name);
        g_string_append(joined->marked, kept);
    }
    joined->whole = source_new(whole->str, whole->len);
    return g_steal_pointer(&joined);
}
