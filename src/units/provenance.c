#include "units/provenance.h"

#include <stdlib.h>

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

Run *provenance_start_run(const Request *request) {
    Run *run = run_new(request->kind);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    run->started_at = g_date_time_format(now, "%Y-%m-%dT%H:%M:%S.%fZ");
    run->version = g_strdup(CLGAUGE_VERSION);
    run->host = g_strdup(g_get_host_name());
    run->seed = request->seed;
    run->metric = request->metric;
    run->shards = request->shards;
    run->shard = request->shards ? request->shard + 1 : 0;
    return run;
}

static int compare_entries(const void *a, const void *b) {
    return g_strcmp0(*(const char *const *)a, *(const char *const *)b);
}

static char **runtime_settings(const char *const *added) {
    g_auto(GStrv) environment = g_get_environ();
    for (; added && *added; added++) {
        g_auto(GStrv) parts = g_strsplit(*added, "=", 2);
        environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
    }
    qsort((void *)environment, g_strv_length(environment), sizeof *environment, compare_entries);
    g_autoptr(GStrvBuilder) settings = g_strv_builder_new();
    for (char **entry = environment; *entry; entry++)
        if (is_runtime_setting(*entry))
            g_strv_builder_add(settings, *entry);
    return g_strv_builder_end(settings);
}

static char *source_hash(const Selection *selection, Side side) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *suite = suite_digest(selection->suites[side]);
    g_checksum_update(checksum, (const guchar *)suite, -1);
    for (guint i = 0; i < selection->planned->len; i++) {
        const Plan *plan = ((const Case *)selection->planned->pdata[i])->plans[side];
        for (guint p = 0; plan && p < plan->programs->len; p++)
            g_checksum_update(checksum, (const guchar *)((const Program *)plan->programs->pdata[p])->digest,
                              -1);
    }
    return g_strdup(g_checksum_get_string(checksum));
}

void provenance_fill(Provenance *provenance, const Request *request, const Selection *selection, Side side,
                     const json_t *device) {
    const SideRequest *asked = &request->sides[side];
    provenance->label = g_strdup(asked->label ? asked->label : asked->tree->label);
    provenance->commit = g_strdup(asked->tree->commit);
    provenance->dirty = asked->tree->dirty;
    provenance->source_hash = selection->suites[side] ? source_hash(selection, side) : NULL;
    provenance->options = g_strdup(asked->options);
    provenance->device = g_strdup(json_get_text(device, "name"));
    provenance->runtime = g_strdup(json_get_text(device, "runtime"));
    provenance->driver = g_strdup(json_get_text(device, "driver"));
    g_strfreev(provenance->environment);
    provenance->environment = runtime_settings(asked->environment);
}
