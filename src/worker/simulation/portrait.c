#include "worker/simulation/portrait.h"

#include <string.h>

#include "model/digest.h"
#include "protocol/beacon.h"
#include "suite/contents.h"
#include "worker/check/snapshot.h"

/* Versions and features are left out, since the simulator has no more of those than it says. So is
 * cl_khr_fp64, which nearly every program tests and the simulator has. */
static const char DEVICE_MACRO[] =
    "\\b(?!__OPENCL|__opencl_c_|__has_|__cplusplus|cl_khr_fp64)(__|cl_|POCL_|FP_FAST)\\w+";

static void find_tested_macros(const Program *program, GTree *names) {
    g_autoptr(GRegex) condition =
        g_regex_new("^[ \\t]*#[ \\t]*(el)?if(.*\\\\\\r?\\n)*.*", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) macro = g_regex_new(DEVICE_MACRO, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) lines = NULL;
    for (g_regex_match(condition, program->text, 0, &lines); g_match_info_matches(lines);
         g_match_info_next(lines, NULL)) {
        g_autofree char *line = g_match_info_fetch(lines, 0);
        g_autoptr(GMatchInfo) words = NULL;
        for (g_regex_match(macro, line, 0, &words); g_match_info_matches(words);
             g_match_info_next(words, NULL)) {
            g_autofree char *name = g_match_info_fetch(words, 0);
            if (!strstr(program->options, name))
                g_tree_insert(names, g_steal_pointer(&name), NULL);
        }
    }
}

static gboolean add_question(gpointer name, G_GNUC_UNUSED gpointer unused, gpointer source) {
    g_string_append_printf(source, "#ifdef %s\nkernel void clgauge_has_%s_end(void) {}\n#endif\n",
                           (const char *)name, (const char *)name);
    return FALSE;
}

/* The answers are the names of kernels, so nothing has to run. */
static char *ask_compiler(Device *device, GTree *names) {
    g_autoptr(GString) source = g_string_new("kernel void clgauge_nothing(void) {}\n");
    g_tree_foreach(names, add_question, source);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source->str, -1);
    const Program question = OWN_PROGRAM("clgauge's question about macros", digest, source->str);
    beacon_begin(ACTIVITY_OTHER, "building %s", question.name);
    const Build *build = build_program(device, &question, &(Variant){0}, NULL);
    char *kernels = g_malloc0(source->len);
    if (build)
        clGetProgramInfo(build->handle, CL_PROGRAM_KERNEL_NAMES, source->len - 1, kernels, NULL);
    return kernels;
}

static gint compare_names(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused) {
    return strcmp(a, b);
}

char *portrait_macros(const Subject *subject) {
    g_autoptr(GTree) names = g_tree_new_full(compare_names, NULL, g_free, NULL);
    for (guint i = 0; i < subject->plan->programs->len; i++)
        find_tested_macros(subject->plan->programs->pdata[i], names);
    g_autofree char *kernels = g_tree_nnodes(names) ? ask_compiler(subject->device, names) : g_strdup("");
    GString *prelude = g_string_new(NULL);
    for (GTreeNode *node = g_tree_node_first(names); node; node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node);
        g_autofree char *answer = g_strdup_printf("clgauge_has_%s_end", name);
        if (strstr(kernels, answer))
            g_string_append_printf(prelude, "#ifndef %s\n#define %s 1\n#endif\n", name, name);
        else if (g_str_has_prefix(name, "__SPIR") || g_str_has_prefix(name, "cl_") ||
                 g_str_has_prefix(name, "__clang"))
            g_string_append_printf(prelude, "#undef %s\n", name);
    }
    return g_string_free(prelude, FALSE);
}

static void add_contents(GChecksum *checksum, Fill *fill, const Buffer *buffer) {
    const char *recipe = fill_recipe(fill);
    const void *contents = recipe ? NULL : fill_contents(fill, NULL);
    guint64 hash = contents ? snapshot_hash(buffer, contents) : 0;
    g_checksum_update(checksum, (const guchar *)(recipe ? recipe : ""), -1);
    g_checksum_update(checksum, (const guchar *)&hash, sizeof hash);
}

char *portrait_digest(const Subject *subject) {
    const char *options = subject->options ? subject->options : "";
    if (strstr(options, "-I"))
        return NULL;
    g_autofree char *work = plan_digest(subject->plan, add_contents);
    g_autofree char *device = json_dumps(subject->device->description, JSON_SORT_KEYS);
    g_autoptr(GString) all = g_string_new(NULL);
    g_string_printf(all, "%s\n%s\n%s", work, options, device);
    /* The range that the suite asked for tells which work-items are idle. */
    for (guint i = 0; i < subject->plan->steps->len; i++) {
        const Launch *launch = ((const Step *)subject->plan->steps->pdata[i])->launch;
        for (guint d = 0; launch && d < 3; d++)
            g_string_append_printf(all, " %zu", launch->range[d]);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all->str, -1);
}
