#include "worker/opencl/declared.h"

#include <string.h>

#include "support/error.h"
#include "support/stash.h"
#include "worker/opencl/padding.h"

/* What __builtin_classify_type() gives. */
enum { IS_INTEGER = 1, IS_FLOAT = 8, IS_STRUCT = 12, IS_UNION = 13 };

/* A field at any depth, of which the compiler is asked three things. */
typedef struct {
    char *path;
    size_t offset, size;
    const Layout *layout; /* of the field, or of each of its entries */
} Inquired;
enum { OFFSET, SIZE, CLASS, ANSWERS_PER_FIELD };

static void inquired_clear(gpointer data) {
    g_free(((Inquired *)data)->path);
}

/* The fields of a nested struct come before it, since they say more exactly where a difference starts. */
static void list_fields(GArray *fields, GString *statements, const Layout *layout, const char *prefix,
                        size_t offset) {
    for (const Member *member = layout->members; member < layout->members + layout->member_count; member++) {
        Inquired field = {g_strconcat(prefix, member->name, NULL), offset + member->offset,
                          MAX(member->length, 1) * member->layout->size, member->layout};
        g_autofree char *entry = g_strconcat(field.path, member->length ? "[0]" : "", NULL);
        g_autofree char *inner = g_strconcat(entry, ".", NULL);
        list_fields(fields, statements, member->layout, inner, field.offset);
        g_array_append_val(fields, field);
        guint first = fields->len * ANSWERS_PER_FIELD;
        g_string_append_printf(
            statements,
            "    clgauge_traits[%u] = __builtin_offsetof(clgauge_type, %s);\n"
            "    clgauge_traits[%u] = sizeof(((clgauge_type *)0)->%s);\n"
            "    clgauge_traits[%u] = __builtin_classify_type(((clgauge_type *)0)->%s%s);\n",
            first + OFFSET, field.path, first + SIZE, field.path, first + CLASS, entry,
            member->layout->kind == LAYOUT_VECTOR ? "[0]" : "");
    }
}

/* A half is often declared as a `ushort`, for devices that can only load and store it. */
static gboolean class_differs(const Layout *layout, cl_int class) {
    const ElementInfo *number = &ELEMENTS[layout->type];
    return layout->kind != LAYOUT_STRUCT && layout->type != ELEMENT_FLOAT16 &&
           class == (number->is_float ? IS_INTEGER : IS_FLOAT);
}

static char *compare_fields(const GArray *fields, const cl_int *answers) {
    for (guint i = 0; i < fields->len; i++) {
        const Inquired *field = &g_array_index(fields, Inquired, i);
        const cl_int *real = answers + (i + 1) * ANSWERS_PER_FIELD;
        if ((size_t)real[OFFSET] != field->offset)
            return g_strdup_printf("has its field '%s' at byte %d, and the suite's Struct has it at byte %zu",
                                   field->path, real[OFFSET], field->offset);
        if ((size_t)real[SIZE] != field->size)
            return g_strdup_printf("has %d bytes in its field '%s', and the suite's Struct has %zu",
                                   real[SIZE], field->path, field->size);
        if (class_differs(field->layout, real[CLASS]))
            return g_strdup_printf("has %s in its field '%s', and the suite's Struct has %s",
                                   real[CLASS] == IS_FLOAT ? "floats" : "integers", field->path,
                                   field->layout->name);
    }
    return NULL;
}

/* A field that the suite forgot may fit into what it takes for padding, which is never judged. */
static char *compare_padding(const Call *call, guint index, const Layout *layout) {
    g_autoptr(GBytes) real = used_bytes_of_parameter(call, index);
    size_t size = 0;
    const guint8 *used = g_bytes_get_data(real, &size);
    for (size_t i = 0; i < MIN(size, layout->size); i++)
        if (used[i] && !layout->used[i])
            return g_strdup_printf("has a field at byte %zu, and the suite's Struct has padding there", i);
    return NULL;
}

static char *first_complaint(const GError *failure) {
    g_autoptr(GRegex) pattern = g_regex_new("error: (?:\\S*:\\d+:\\d+\\S*(?: <[^>]*>:)? )?(.*)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(pattern, failure->message, 0, &match) ? g_match_info_fetch(match, 1)
                                                               : g_strdup(failure->message);
}

/* The question about the fields does not compile for another type, or for a struct that lacks one of them. */
static char *explain_refusal(const Call *call, const char *type_name, gboolean is_pointer,
                             const GError *failure) {
    cl_int answers[2] = {0};
    if (!signature_ask(call->device, call->build, type_name,
                       "    clgauge_traits[1] = __builtin_classify_type(*(clgauge_type *)0);\n", answers, 2,
                       NULL))
        return NULL;
    if (answers[1] != IS_STRUCT && answers[1] != IS_UNION)
        return is_pointer ? NULL : g_strdup("is no struct, and a Struct is given");
    g_autofree char *complaint = first_complaint(failure);
    return g_strdup_printf(
        "has other fields than the suite's Struct, which must name and nest them as the source does: %s",
        complaint);
}

static char *compare_struct(const Call *call, guint index, const char *type_name, const Layout *layout) {
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(Inquired));
    g_array_set_clear_func(fields, inquired_clear);
    g_autoptr(GString) statements = g_string_new(NULL);
    list_fields(fields, statements, layout, "", 0);
    size_t count = (fields->len + 1) * ANSWERS_PER_FIELD;
    g_autofree cl_int *answers = g_new0(cl_int, count);
    g_autoptr(GError) failure = NULL;
    if (!signature_ask(call->device, call->build, type_name, statements->str, answers, count, &failure))
        return explain_refusal(call, type_name, call_parameter(call, index)->kind == PARAMETER_POINTER,
                               failure);
    char *difference = compare_fields(fields, answers);
    if (!difference && (size_t)answers[0] != layout->size)
        return g_strdup_printf("has %d bytes, and the suite's Struct has %zu: a field is missing at its end, "
                               "or an attribute packs or aligns it",
                               answers[0], layout->size);
    return difference || !layout->used ? difference : compare_padding(call, index, layout);
}

/* As with scalars, the sign is not held against a vector. */
static char *compare_vector(const Call *call, const char *type_name, const Layout *layout) {
    cl_int answers[4] = {0};
    const char *given = layout->cl_name + (*layout->cl_name == 'u');
    if (g_str_equal(type_name + (*type_name == 'u'), given) ||
        !signature_ask(call->device, call->build, type_name,
                       "    clgauge_traits[1] = __builtin_classify_type((*(clgauge_type *)0)[0]);\n"
                       "    clgauge_traits[2] = sizeof((*(clgauge_type *)0)[0]);\n",
                       answers, 3, NULL))
        return NULL;
    gboolean agrees = (size_t)answers[0] == layout->size && !class_differs(layout, answers[1]) &&
                      (size_t)answers[2] == ELEMENTS[layout->type].size;
    return agrees ? NULL : g_strdup_printf("has another type than the %s that is given", layout->name);
}

static gboolean is_hidden(const Call *call, guint index) {
    return call->build->program->il || call_parameter(call, index)->kind == PARAMETER_UNKNOWN;
}

/* NULL for an argument that has none. */
static const Layout *layout_at(const Call *call, guint index) {
    const Argument *argument = launch_argument(call->launch, index);
    return argument->buffer ? argument->buffer->layout : argument->layout;
}

gboolean declared_type_agrees(const Call *call, guint index, GError **error) {
    const Layout *layout = layout_at(call, index);
    if (!layout || layout->kind == LAYOUT_SCALAR)
        return TRUE;
    const Parameter *parameter = call_parameter(call, index);
    g_autofree char *type_name =
        g_strstrip(g_strndup(parameter->type_name, strcspn(parameter->type_name, "*")));
    if (is_hidden(call, index) || (parameter->kind == PARAMETER_POINTER &&
                                   (layout->kind != LAYOUT_STRUCT || signature_is_built_in(type_name))))
        return TRUE;
    /* The first answer serves all later workers. A round must not wait for the compiler, and the simulator,
     * which leaves anything in the padding of a constant, would give a wrong one. */
    g_autofree char *key = g_strjoin("\n", "layout", parameter->type_name, layout->cl_name,
                                     call->build->program->digest, call->build->options, NULL);
    g_autoptr(GBytes) stashed = stash_get(key);
    g_autofree char *difference = stashed ? g_strdup(g_bytes_get_data(stashed, NULL))
                                  : layout->kind == LAYOUT_STRUCT
                                      ? compare_struct(call, index, type_name, layout)
                                      : compare_vector(call, type_name, layout);
    const char *text = difference ? difference : "";
    if (!stashed)
        stash_put(key, text, strlen(text) + 1);
    return !*text || fail_as(error, ERROR_LAUNCH, "%s", text);
}

gboolean declared_type_is_hidden(const Call *call) {
    for (guint i = 0; i < call->launch->arguments->len; i++) {
        const Layout *layout = layout_at(call, i);
        if (layout && layout->kind == LAYOUT_STRUCT && is_hidden(call, i))
            return TRUE;
    }
    return FALSE;
}
