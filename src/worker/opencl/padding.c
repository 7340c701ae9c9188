#include "worker/opencl/padding.h"

#include <string.h>

#include "suite/program.h"
#include "support/stash.h"

enum { LARGEST_TYPE = 4096 };

/* A constant has zeros in its padding. With braces left out, a long list of numbers sets each member of its
 * first element, however they are nested. One of the two numbers is not 0 in each byte of any type. */
static char *question_about(const char *type_name, size_t size) {
    static const char *const NUMBERS[] = {"0x0123456789abcdefL", "1027"};
    GString *text = g_string_new(NULL);
    for (size_t n = 0; n < G_N_ELEMENTS(NUMBERS); n++) {
        g_string_append_printf(text, "constant %s clgauge_filled_%zu[] = {", type_name, n);
        for (size_t i = 0; i < size; i++)
            g_string_append_printf(text, "%s,", NUMBERS[n]);
        g_string_append(text, "};\n");
    }
    /* NVIDIA's compiler gives a vector of three in a constant only three lanes, so all that follows moves.
     * The byte after the answer is from such a spare lane, and shows that. */
    g_string_append_printf(
        text,
        "constant struct { int3 clgauge_a; int clgauge_b; } clgauge_control[] = {1, 1, 1, 1};\n"
        "kernel void clgauge_probe(global uchar *clgauge_used) {\n"
        "    size_t clgauge_i = get_global_id(0);\n"
        "    clgauge_used[clgauge_i] = clgauge_i == %zu ? ((constant uchar "
        "*)clgauge_control)[get_local_id(0) + 12] :\n"
        "        ((constant uchar *)clgauge_filled_0)[clgauge_i] | ((constant uchar "
        "*)clgauge_filled_1)[clgauge_i];\n"
        "}\n",
        size);
    return g_string_free(text, FALSE);
}

static GBytes *ask_compiler(const Call *call, const char *type_name) {
    Device *device = call->device;
    size_t size = signature_of_type(device, call->build, type_name).size;
    if (size == 0 || size > LARGEST_TYPE)
        return g_bytes_new(NULL, 0);
    g_autofree char *question = question_about(type_name, size);
    const Build *probe = build_program(
        device, call->build->program,
        &(Variant){.side_options = call->build->options, .options = "-w", .appendix = question}, NULL);
    g_autoptr(Memory) memory = memory_new(device, size + 1, NULL);
    g_autofree guint8 *used = g_malloc(size + 1);
    gboolean ran =
        memory &&
        build_enqueue(device, probe,
                      (OwnLaunch){"clgauge_probe", sizeof(cl_mem), (const void *)&memory, 0, size + 1, 1},
                      NULL) &&
        memory_read(device, memory, 0, size + 1, used, NULL);
    gboolean may_have_moved = ran && used[size] &&
                              g_regex_match_simple("(char|short|int|long|half|float|double)3\\b|##",
                                                   call->build->program->text, G_REGEX_RAW, 0);
    return g_bytes_new(used, ran && !may_have_moved ? size : 0);
}

GBytes *used_bytes_of_parameter(const Call *call, guint index) {
    const Program *program = call->build->program;
    const char *pointer = call_parameter(call, index)->type_name;
    g_autofree char *type_name = g_strstrip(g_strndup(pointer, strcspn(pointer, "*")));
    g_autoptr(GMatchInfo) built_in = NULL;
    g_autoptr(GRegex) pattern =
        g_regex_new("^((?:u|unsigned )?(?:char|short|int|long)|half|float|double)(\\d*)$", 0, 0, NULL);
    if (g_regex_match(pattern, type_name, 0, &built_in)) {
        g_autofree char *lane = g_match_info_fetch(built_in, 1);
        size_t size = g_str_has_suffix(type_name, "3")
                          ? ELEMENTS[signature_of_type(call->device, call->build, lane).type].size
                          : 0;
        return g_bytes_new_take(size ? memset(g_malloc0(4 * size), 1, 3 * size) : NULL, 4 * size);
    }
    /* A list sets only the first member of a union, so the rest of it would seem to be padding. */
    if (!*type_name || program_mentions(program, "union"))
        return g_bytes_new(NULL, 0);
    g_autofree char *key = g_strjoin("\n", "padding", type_name, call->build->key, NULL);
    GBytes *used = stash_get(key);
    if (!used) {
        used = ask_compiler(call, type_name);
        stash_put(key, g_bytes_get_size(used) ? g_bytes_get_data(used, NULL) : "", g_bytes_get_size(used));
    }
    return used;
}

GBytes *padding_of_parameter(const Call *call, guint index) {
    g_autoptr(GBytes) used = used_bytes_of_parameter(call, index);
    size_t size = 0;
    const void *bytes = g_bytes_get_data(used, &size);
    return size && memchr(bytes, 0, size) ? g_steal_pointer(&used) : g_bytes_new(NULL, 0);
}
