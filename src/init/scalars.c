#include "init/scalars.h"

#include "init/clues.h"

/* These are string.pack's codes for the element types. A half is given as its bits. */
static const char *const PACK_CODES[ELEMENT_TYPE_COUNT] = {"i1", "i2", "i4", "i8", "I1", "I2",
                                                           "I4", "I8", "I2", "f",  "d"};

static const char *small_value(const char *name) {
    static const char *const BY_NAME[][2] = {
        {"offset|off|start|begin|first|base", "0"},
        {"n?bins?|buckets", "256"},
        {"(max|n)?iter(ation)?s?|n?steps|rounds|repeats|reps", "8"},
        {"filter|mask|kernel|ksize|window|taps|channels", "3"},
        {"radius|halo|shift|stage|pass|seed|inc[xy]?", "1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(BY_NAME); i++)
        if (clue_named(name, BY_NAME[i][0]))
            return BY_NAME[i][1];
    return NULL;
}

static gboolean is_problem_size(const char *name, const char *body) {
    return !small_value(name) &&
           (clue_named(name,
                       "[nmwh]|n[xyzijk]|num|count|total|size|len|length|width|height|depth|n?rows|n?cols|"
                       "columns|dims?|pitch|ld[abc]|n?elem(ent)?s") ||
            clue_found(body, "[^<](<|>=)\\s*(\\w+\\.)?%s\\b", name) ||
            /* A row's pitch, as in y * step + x, counts as a size. */
            clue_found(body,
                       "(\\[|\\bint\\s+\\w+\\s*=)\\s*(\\w+\\s*\\*\\s*%s|%s\\s*\\*\\s*\\w+)\\s*\\+\\s*[A-Za-z]"
                       "|\\bmad24\\s*\\([^,]*,\\s*%s\\b",
                       name, name, name));
}

static const char *value_for(const char *name, ElementType type, const char *body) {
    if (ELEMENTS[type].is_float)
        return "0.5";
    if (ELEMENTS[type].size == 1)
        return "1";
    if (is_problem_size(name, body))
        return "n";
    return small_value(name) ? small_value(name) : "1";
}

static gboolean find_type(const char *declaration, ElementType *type) {
    for (*type = ELEMENT_TYPE_COUNT; *type > 0;) {
        const char *name = ELEMENTS[--*type].cl_name;
        if (clue_found(declaration, "^\\s*(%s|unsigned\\s+%s)\\d*\\s", name, name + (*name == 'u')))
            return TRUE;
    }
    return FALSE;
}

gboolean scalar_common_type(const char *fields, ElementType *type) {
    g_auto(GStrv) declarations = g_strsplit(fields, ";", -1);
    if (!declarations[0] || !find_type(declarations[0], type))
        return FALSE;
    ElementType other = *type;
    for (guint i = 1; declarations[i] && declarations[i + 1]; i++)
        if (!find_type(declarations[i], &other) || other != *type)
            return FALSE;
    return TRUE;
}

typedef struct {
    GString *format, *values;
    size_t size;
} Packing;

static void pack(Packing *packing, const char *name, ElementType type, const char *body) {
    for (; packing->size % ELEMENTS[type].size; packing->size++)
        g_string_append_c(packing->format, 'x');
    g_string_append(packing->format, PACK_CODES[type]);
    g_string_append_printf(packing->values, ", %s",
                           type == ELEMENT_FLOAT16 ? "0x3800" : value_for(name, type, body));
    packing->size += ELEMENTS[type].size;
}

/* Packs a struct's fields up to the first that is not a plain scalar. */
static void pack_fields(Packing *packing, const char *fields, const char *body) {
    g_auto(GStrv) declarations = g_strsplit(fields, ";", -1);
    ElementType type = 0;
    for (char **declaration = declarations;
         *declaration && find_type(*declaration, &type) && !clue_found(*declaration, "[[*]|^\\s*[a-z]+\\d");
         declaration++) {
        g_auto(GStrv) parts = g_strsplit(*declaration, ",", -1);
        for (char **part = parts; *part; part++) {
            g_autofree char *name = clue_capture(*part, "(\\w*)\\s*$");
            pack(packing, name, type, body);
        }
    }
}

void scalar_guess(Slot *slot, const char *fields, const char *body) {
    if (!fields && slot->lanes == 1) {
        slot->value = g_strdup(value_for(slot->name, slot->type, body));
        slot->reason = *slot->value == 'n' ? "the size of the problem" : "a small value";
        return;
    }
    g_autoptr(GString) format = g_string_new(NULL);
    g_autoptr(GString) values = g_string_new(NULL);
    Packing packing = {format, values, 0};
    if (fields)
        pack_fields(&packing, fields, body);
    for (size_t lane = 0; !fields && lane < slot->lanes; lane++)
        pack(&packing, slot->name, slot->type, body);
    size_t size = slot->lanes * ELEMENTS[slot->type].size;
    g_autofree char *zeros =
        g_strdup_printf("string.rep(\"\\0\", %zu)", packing.size < size ? size - packing.size : size);
    slot->value = !packing.size || packing.size > size
                      ? g_strdup_printf("bytes(%s)", zeros)
                      : g_strdup_printf("bytes(string.pack(\"%s\"%s)%s%s)", format->str, values->str,
                                        packing.size < size ? " .. " : "", packing.size < size ? zeros : "");
    slot->reason = fields ? "the struct's fields, in order" : "the vector's components";
}
