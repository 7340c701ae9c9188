#include "catalog/builds.h"

#include <string.h>

#include "catalog/foreign_paths.h"
#include "support/error.h"
#include "support/group.h"

enum { BUILD_LIMIT_HOURS = 2, SHORTEST_SECRET = 6 };

static const char *const RUNTIME_PREFIXES[] = {
    "POCL_",
    "OCL_ICD_",
    "OPENCL_LAYERS=",
    "OPENCL_VENDOR_PATH=",
    "OCLGRIND_",
    "CL_CONFIG_",
    "RUSTICL_",
    "CUDA_CACHE_",
    "CUDA_VISIBLE_DEVICES=",
    "CUDA_DEVICE_ORDER=",
    "AMD_OCL_",
    "GPU_MAX_",
    "GPU_DEVICE_ORDINAL=",
    "ROCR_VISIBLE_DEVICES=",
    "HSA_OVERRIDE_GFX_VERSION=",
    "ZE_AFFINITY_MASK=",
};

gboolean is_runtime_setting(const char *entry) {
    for (size_t i = 0; i < G_N_ELEMENTS(RUNTIME_PREFIXES); i++)
        if (g_str_has_prefix(entry, RUNTIME_PREFIXES[i]))
            return TRUE;
    return FALSE;
}

char *side_folder(const Request *request, Side side) {
    return g_build_filename(request->sides[side].tree->root, request->sides[side].folder, NULL);
}

void side_hide_values(const Request *request, Side side, GError *failure) {
    GString *text = g_string_new(failure->message);
    for (const char *const *entry = request->sides[side].environment; entry && *entry; entry++) {
        g_auto(GStrv) parts = g_strsplit(*entry, "=", 2);
        g_autofree char *mask = g_strconcat("$", parts[0], NULL);
        if (!is_runtime_setting(*entry) && strlen(parts[1]) >= SHORTEST_SECRET)
            g_string_replace(text, parts[1], mask, 0);
    }
    g_free(failure->message);
    failure->message = g_string_free(text, FALSE);
}

static gboolean may_go_on(G_GNUC_UNUSED void *state, double elapsed_s, GError **error) {
    return elapsed_s < BUILD_LIMIT_HOURS * 3600 ||
           fail_as(error, ERROR_TIMEOUT, "was stopped after %d hours", BUILD_LIMIT_HOURS);
}

static char *run_line(const Request *request, Side side, const char *line, const char *const *environment) {
    g_autofree char *folder = side_folder(request, side);
    g_autofree char *own_line = foreign_paths_redirect(request, side, line);
    GroupJob group = {.argv = (const char *const[]){"/bin/sh", "-c", own_line, NULL},
                      .folder = folder,
                      .environment = environment,
                      .may_go_on = may_go_on};
    g_autoptr(GError) failure = NULL;
    if (group_run(&group, &(gint64){0}, &failure))
        return g_strdup("");
    side_hide_values(request, side, failure);
    return g_strdup_printf("the build (%s) %s", line, failure->message);
}

gboolean side_build(const Request *request, Side side, const char *line, GError **error) {
    const SideRequest *sides = request->sides;
    gboolean serves_both =
        sides[SIDE_BASE].tree && g_str_equal(sides[SIDE_BASE].tree->root, sides[SIDE_HEAD].tree->root);
    GHashTable *builds = sides[serves_both ? SIDE_HEAD : side].tree->builds;
    if (!g_hash_table_contains(builds, line))
        g_hash_table_insert(builds, g_strdup(line),
                            run_line(request, side, line, serves_both ? NULL : sides[side].environment));
    const char *complaint = g_hash_table_lookup(builds, line);
    return !*complaint || fail_as(error, ERROR_BUILD, "%s", complaint);
}
