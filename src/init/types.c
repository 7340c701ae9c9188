#include "init/types.h"

#include <stdlib.h>
#include <string.h>

#include "init/clues.h"
#include "init/lua_text.h"

enum { MAX_DEPTH = 12 };

static void field_clear(void *data) {
    g_free(((TypeField *)data)->name);
    g_free(((TypeField *)data)->length);
}

static void type_free(void *data) {
    Type *type = data;
    g_free(type->lua);
    g_clear_pointer(&type->fields, g_array_unref);
    g_free(type);
}

Types *types_new(const char *text) {
    return g_memdup2(&(Types){text, g_ptr_array_new_with_free_func(type_free)}, sizeof(Types));
}

void types_free(Types *types) {
    g_ptr_array_unref(types->all);
    g_free(types);
}

static const Type *known(const Types *types, const char *lua) {
    for (guint i = 0; i < types->all->len; i++)
        if (g_str_equal(((const Type *)types->all->pdata[i])->lua, lua))
            return types->all->pdata[i];
    return NULL;
}

static const Type *add(Types *types, const char *lua, ElementType element, size_t lanes, GArray *fields) {
    g_ptr_array_add(types->all, g_memdup2(&(Type){g_strdup(lua), element, lanes, fields}, sizeof(Type)));
    return types->all->pdata[types->all->len - 1];
}

const Type *types_vector(Types *types, ElementType element, size_t lanes) {
    const char *name = ELEMENTS[element].name;
    g_autofree char *lua = lanes > 1 ? g_strdup_printf("Vector(%s, %zu)", name, lanes) : g_strdup(name);
    return known(types, lua) ? known(types, lua) : add(types, lua, element, MAX(lanes, 1), NULL);
}

static const Type *find_built_in(Types *types, const char *name) {
    if (clue_found(name, "^(unsigned|enum\\b.*)$"))
        return types_vector(types, *name == 'u' ? ELEMENT_UINT32 : ELEMENT_INT32, 1);
    for (ElementType element = 0; element < ELEMENT_TYPE_COUNT; element++) {
        const char *own = ELEMENTS[element].cl_name;
        g_autofree char *lanes = clue_capture(name, "^(?:%s|%s\\s+%s(?:\\s+int)?)(\\d*)$", own,
                                              *own == 'u' ? "unsigned" : "signed", own + (*own == 'u'));
        if (lanes)
            return types_vector(types, element, strtoul(lanes, NULL, 10));
    }
    return NULL;
}

/* Puts in the values of macros, and returns the Lua for the expression; NULL where it is more than sums. */
static char *length_in_lua(const char *text, const char *expression) {
    g_autoptr(GString) lua = g_string_new(expression);
    for (guint turn = 0; turn < MAX_DEPTH; turn++) {
        g_autofree char *macro = clue_capture(lua->str, "\\b[A-Za-z_]\\w*");
        g_autofree char *value = macro ? clue_definition(text, macro) : NULL;
        if (value)
            g_string_replace(lua, macro, value, 1);
    }
    g_string_replace(lua, "/", "//", 0);
    return clue_found(lua->str, "^((?:[-+*/ ]|[1-9]\\d*|\\((?1)\\))+)$") ? g_strstrip(g_strdup(lua->str))
                                                                         : NULL;
}

/* Reads `name` or `name[2][3]`. Arrays of arrays lie in memory as one long array does. */
static gboolean add_field(const Types *types, GArray *fields, const Type *type, const char *declarator) {
    TypeField field = {clue_capture(declarator, "^\\s*(\\w+)\\s*(?:\\[[^][]+\\]\\s*)*$"), type, NULL};
    const char *bracket = strchr(declarator, '[');
    g_auto(GStrv) lengths = g_strsplit_set(bracket ? bracket + 1 : "", "[]", -1);
    g_autoptr(GString) product = g_string_new(NULL);
    /* Every second piece lies between two pairs of brackets. */
    for (guint i = 0; i + 1 < g_strv_length(lengths); i += 2)
        g_string_append_printf(product, lengths[2] && !clue_found(lengths[i], "^\\d+$") ? "%s(%s)" : "%s%s",
                               i ? " * " : "", lengths[i]);
    field.length = bracket ? length_in_lua(types->text, product->str) : NULL;
    g_array_append_val(fields, field);
    return field.name && (!bracket || field.length);
}

static const Type *find(Types *types, const char *name, guint depth);

static GArray *read_fields(Types *types, const char *body, guint depth) {
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(TypeField));
    g_array_set_clear_func(fields, field_clear);
    g_auto(GStrv) declarations = g_strsplit(body, ";", -1);
    for (guint i = 0; declarations[i] && declarations[i + 1]; i++) {
        static const char PARTS[] =
            "(?s)^\\s*(?:(?:const|volatile)\\s+)*%s\\w[\\w\\s]*?)\\s+%s\\w+\\s*(?:[,[].*)?)$";
        g_autofree char *type_name = clue_capture(declarations[i], PARTS, "(", "(?:");
        g_autofree char *rest = clue_capture(declarations[i], PARTS, "(?:", "(");
        const Type *type = type_name ? find(types, type_name, depth + 1) : NULL;
        if (!type)
            return NULL;
        g_auto(GStrv) declarators = g_strsplit(rest, ",", -1);
        for (char **declarator = declarators; *declarator; declarator++)
            if (!add_field(types, fields, type, *declarator))
                return NULL;
    }
    return fields->len ? g_steal_pointer(&fields) : NULL;
}

static const Type *find(Types *types, const char *name, guint depth) {
    g_autofree char *variable = lua_variable_for(name);
    const Type *type = find_built_in(types, name);
    if (type || known(types, variable) || depth == MAX_DEPTH)
        return type ? type : known(types, variable);
    g_autofree char *body = clue_fields(types->text, name);
    if (body) {
        GArray *fields = read_fields(types, body, depth);
        return fields ? add(types, variable, ELEMENT_UINT8, 1, fields) : NULL;
    }
    g_autofree char *meaning = clue_capture(
        types->text, "typedef\\s+(enum\\b|\\w[\\w \\t]*?(?=\\s+%s\\s*;))(?:[^;]*\\b|\\s+)%s\\s*;", name,
        name);
    meaning = meaning ? meaning : clue_definition(types->text, name);
    return meaning && clue_found(meaning, "^[\\w ]+$") ? find(types, meaning, depth + 1) : NULL;
}

const Type *types_find(Types *types, const char *name) {
    return find(types, name, 0);
}
