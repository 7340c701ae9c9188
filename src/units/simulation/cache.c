#include "units/simulation/cache.h"

#include <sys/stat.h>

#include "support/child.h"

/* An entry's file is named by this many digits of its digest, which limits the folder to 65536 files. */
enum { NAME_DIGITS = 4 };

static void append_build(GString *text, const char *path) {
    struct stat status = {0};
    if (path && stat(path, &status) == 0)
        g_string_append_printf(text, "\n%lld %lld.%ld", (long long)status.st_size,
                               (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

static char *digest_of(const char *key) {
    g_autoptr(GString) text = g_string_new(key);
    g_autofree char *worker = child_companion("clgauge-worker", NULL);
    g_autofree char *oclgrind = g_find_program_in_path("oclgrind");
    append_build(text, "/proc/self/exe");
    append_build(text, worker);
    append_build(text, oclgrind);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

static char *path_of(const char *digest) {
    return g_strdup_printf("%s/clgauge/simulated/%.*s", g_get_user_cache_dir(), NAME_DIGITS, digest);
}

void simulation_cache_keep(const char *key, const Check *found, Depth depth) {
    g_autofree char *digest = digest_of(key);
    g_autofree char *path = path_of(digest);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(json_t) json =
        json_pack("{s:s, s:i, s:o}", "digest", digest, "depth", (int)depth, "found", check_to_json(found));
    g_autofree char *text = json_dumps(json, JSON_COMPACT);
    g_mkdir_with_parents(folder, 0700);
    g_file_set_contents_full(path, text, -1,
                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL);
}

Check *simulation_cache_find(const char *key, Depth *depth) {
    g_autofree char *digest = digest_of(key);
    g_autofree char *path = path_of(digest);
    g_autoptr(json_t) json = json_load_file(path, 0, NULL);
    if (g_strcmp0(json_get_text(json, "digest"), digest) != 0)
        return NULL;
    *depth = (Depth)json_get_integer(json, "depth");
    return check_from_json(json_object_get(json, "found"), NULL);
}
