#include "history/hardware.h"

#include <string.h>

#include "protocol/client.h"

/* PoCL puts the names of its driver and of LLVM's target before the processor's, and both change with its
 * version: "pthread-haswell-AMD EPYC" became "cpu-znver3-AMD EPYC". */
char *hardware_of(const char *device) {
    g_autoptr(GRegex) prefix = g_regex_new("^(pthread|cpu)-([a-z0-9_]+-)*", 0, 0, NULL);
    return g_regex_replace_literal(prefix, device, -1, 0, "", 0, NULL);
}

static gboolean has_in_name(gconstpointer trail, gconstpointer part) {
    return strcasestr(((const Trail *)trail)->device, part) != NULL;
}

static gboolean ran_on(gconstpointer trail, gconstpointer hardware) {
    g_autofree char *its = hardware_of(((const Trail *)trail)->device);
    return g_str_equal(its, hardware);
}

static void keep(GPtrArray *trails, GEqualFunc wanted, const char *name) {
    for (guint i = trails->len; i-- > 0;)
        if (!wanted(trails->pdata[i], name))
            g_ptr_array_remove_index(trails, i);
}

gboolean hardware_choose(History *history, const char *spec, double timeout_s, GError **error) {
    if (!g_regex_match_simple("\\A(\\d\\d?|cpu|gpu)\\z", spec, G_REGEX_CASELESS | G_REGEX_RAW, 0) &&
        g_ptr_array_find_with_equal_func(history->trails, spec, has_in_name, NULL)) {
        keep(history->trails, has_in_name, spec);
        return TRUE;
    }
    g_autoptr(json_t) device = worker_describe(ASK_OPEN, spec, timeout_s, error);
    if (!device) {
        g_prefix_error(error, "no tracked device has \"%s\" in its name, and on this machine: ", spec);
        return FALSE;
    }
    const char *name = json_get_text(device, "name");
    g_autofree char *hardware = hardware_of(name ? name : "");
    keep(history->trails, ran_on, hardware);
    return TRUE;
}
