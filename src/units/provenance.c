#include "units/provenance.h"

#include <stdlib.h>

#include "catalog/builds.h"

/* A hash of the names in all shards, and of the runtimes' settings that were asked for. */
static char *table_key_for(const Catalog *catalog) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < catalog->units->len; i++)
        if (((const Unit *)catalog->units->pdata[i])->is_in_table)
            g_string_append_printf(text, "%s\n", ((const Unit *)catalog->units->pdata[i])->name);
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (const char *const *entry = catalog->request->sides[side].environment; entry && *entry; entry++)
            if (is_runtime_setting(*entry))
                g_string_append_printf(text, "%d %s\n", side, *entry);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

Run *provenance_start_run(const Catalog *catalog) {
    const Request *request = catalog->request;
    Run *run = run_new(request->kind);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    run->started_at = g_date_time_format(now, "%Y-%m-%dT%H:%M:%S.%fZ");
    run->version = g_strdup(CLGAUGE_VERSION);
    run->host = g_strdup(g_get_host_name());
    run->seed = request->seed;
    run->metric = request->metric;
    run->shards = request->shard.count;
    run->shard = run->shards ? request->shard.index + 1 : 0;
    run->table_key = run->shards ? table_key_for(catalog) : NULL;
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

static char *source_hash(const Catalog *catalog, Side side) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *suite = suite_digest(catalog->suites[side]);
    g_checksum_update(checksum, (const guchar *)suite, -1);
    for (guint i = 0; i < catalog->units->len; i++) {
        const Plan *plan = ((const Unit *)catalog->units->pdata[i])->versions[side].plan;
        for (guint p = 0; plan && p < plan->programs->len; p++)
            g_checksum_update(checksum, (const guchar *)((const Program *)plan->programs->pdata[p])->digest,
                              -1);
    }
    return g_strdup(g_checksum_get_string(checksum));
}

void provenance_fill(Provenance *provenance, const Catalog *catalog, Side side, const json_t *device) {
    const SideRequest *asked = &catalog->request->sides[side];
    provenance->label = g_strdup(asked->label ? asked->label : asked->tree->label);
    provenance->commit = g_strdup(asked->tree->commit);
    provenance->dirty = asked->tree->dirty;
    provenance->source_hash = catalog->suites[side] ? source_hash(catalog, side) : NULL;
    provenance->options = g_strdup(asked->options);
    provenance->device = g_strdup(json_get_text(device, "name"));
    provenance->runtime = g_strdup(json_get_text(device, "runtime"));
    provenance->driver = g_strdup(json_get_text(device, "driver"));
    g_strfreev(provenance->environment);
    provenance->environment = runtime_settings(asked->environment);
}
