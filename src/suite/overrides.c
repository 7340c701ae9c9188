#include "suite/overrides.h"

#include <math.h>
#include <string.h>

#include "suite/types.h"
#include "support/error.h"
#include "support/names.h"

typedef struct {
    char *axis, *text;
    gboolean taken;
    GPtrArray *labels; /* char *: the declared values of the axes that did not take it */
} Override;

struct Overrides {
    GPtrArray *values; /* Override */
    GPtrArray *axes;   /* char *: the names that were declared */
};

enum { HAS_NUMBER = 1, HAS_TYPE = 2, HAS_STRING = 4, HAS_BOOLEAN = 8 };

static void override_free(void *data) {
    Override *value = data;
    g_free(value->axis);
    g_free(value->text);
    g_ptr_array_unref(value->labels);
    g_free(value);
}

Overrides *overrides_new(const char *const *settings) {
    Overrides *overrides = g_new(Overrides, 1);
    *overrides =
        (Overrides){g_ptr_array_new_with_free_func(override_free), g_ptr_array_new_with_free_func(g_free)};
    for (; settings && *settings; settings++) {
        const char *equals = strchrnul(*settings, '=');
        g_auto(GStrv) texts = g_strsplit(*equals && equals[1] ? equals + 1 : " ", ",", -1);
        for (char **text = texts; *text; text++) {
            Override value = {g_strstrip(g_strndup(*settings, (size_t)(equals - *settings))),
                              g_strdup(g_strstrip(*text)), FALSE, g_ptr_array_new_with_free_func(g_free)};
            g_ptr_array_add(overrides->values, g_memdup2(&value, sizeof value));
        }
    }
    return overrides;
}

void overrides_free(Overrides *overrides) {
    g_ptr_array_unref(overrides->values);
    g_ptr_array_unref(overrides->axes);
    g_free(overrides);
}

static void add_name(GPtrArray *names, const char *name) {
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(name));
}

/* Pushes the value of a numeral, of A^B or of A<<B. Returns FALSE for any other text. */
static gboolean push_number(lua_State *L, const char *text) {
    if (lua_stringtonumber(L, text))
        return isfinite(lua_tonumber(L, -1));
    char *end = NULL;
    double left = g_ascii_strtod(text, &end);
    const char *sign = end + strspn(end, " ");
    gboolean shifts = g_str_has_prefix(sign, "<<");
    if (end == text || !(shifts || *sign == '^') || !lua_stringtonumber(L, sign + 1 + shifts))
        return FALSE;
    double value = shifts ? left * exp2(lua_tonumber(L, -1)) : pow(left, lua_tonumber(L, -1));
    lua_pushnumber(L, value);
    return isfinite(value);
}

static gboolean push_new_value(lua_State *L, const char *text, guint kinds) {
    if (kinds & HAS_NUMBER && push_number(L, text)) {
        Number number = number_from_real(lua_tonumber(L, -1));
        if (number.is_integer && !lua_isinteger(L, -1))
            lua_pushinteger(L, number.integer);
        return TRUE;
    }
    for (ElementType type = 0; kinds & HAS_TYPE && type < ELEMENT_TYPE_COUNT; type++) {
        if (g_str_equal(text, ELEMENTS[type].name) || g_str_equal(text, ELEMENTS[type].cl_name)) {
            type_push(L, (SuiteType){.layout = layout_of_scalar(type)});
            return TRUE;
        }
    }
    if (kinds & HAS_BOOLEAN && (g_str_equal(text, "true") || g_str_equal(text, "false"))) {
        lua_pushboolean(L, *text == 't');
        return TRUE;
    }
    lua_pushstring(L, text);
    return kinds & HAS_STRING && *text;
}

/* Pushes the declared value with that label, or else a new value of a kind that the axis already has. It
 * leaves other values below that one, which the caller pops. */
static gboolean push_value(lua_State *L, int values, int labels, Override *value) {
    guint kinds = 0;
    for (lua_Integer i = 1; lua_rawgeti(L, labels, i) != LUA_TNIL; i++, lua_pop(L, 2)) {
        int type = lua_rawgeti(L, values, i);
        if (g_str_equal(lua_tostring(L, -2), value->text))
            return TRUE;
        kinds |= (type == LUA_TNUMBER ? HAS_NUMBER : 0U) | (type == LUA_TSTRING ? HAS_STRING : 0U) |
                 (type == LUA_TBOOLEAN ? HAS_BOOLEAN : 0U) | (type_at(L, -1) ? HAS_TYPE : 0U);
        if (value->labels->len < 100)
            add_name(value->labels, lua_tostring(L, -2));
    }
    for (ElementType type = 0; kinds & HAS_TYPE && type < ELEMENT_TYPE_COUNT; type++)
        add_name(value->labels, ELEMENTS[type].name);
    return push_new_value(L, value->text, kinds);
}

void overrides_apply(lua_State *L, Overrides *overrides, const char *axis,
                     void (*push_label)(lua_State *L, const char *axis)) {
    if (!overrides->values->len)
        return;
    add_name(overrides->axes, axis);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    int top = lua_gettop(L);
    int new_values = top + 1;
    int new_labels = top + 2;
    int seen = top + 3;
    for (int i = new_values; i <= seen; i++)
        lua_newtable(L);
    gboolean overridden = FALSE;
    lua_Integer count = 0;
    for (guint i = 0; i < overrides->values->len; i++, lua_settop(L, seen)) {
        Override *value = overrides->values->pdata[i];
        overridden |= g_str_equal(value->axis, axis);
        if (!g_str_equal(value->axis, axis) || !push_value(L, top - 1, top, value))
            continue;
        value->taken = TRUE;
        push_label(L, axis);
        if (lua_getfield(L, seen, lua_tostring(L, -1)) != LUA_TNIL)
            continue;
        lua_pushboolean(L, TRUE);
        lua_setfield(L, seen, lua_tostring(L, -3));
        lua_pop(L, 1);
        lua_rawseti(L, new_labels, ++count);
        lua_rawseti(L, new_values, count);
    }
    if (overridden) {
        lua_copy(L, new_values, top - 1);
        lua_copy(L, new_labels, top);
    }
    lua_settop(L, top);
}

static char *advise(const GPtrArray *some, const GPtrArray *more, const char *typed, const char *lead) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < some->len + more->len; i++)
        add_name(names, i < some->len ? some->pdata[i] : more->pdata[i - some->len]);
    g_ptr_array_add(names, NULL);
    const char *nearest = names_nearest((const char *const *)names->pdata, typed);
    if (nearest && !g_ascii_isdigit(*nearest))
        return g_strdup_printf("did you mean %s?", nearest);
    g_autofree char *all = g_strjoinv(", ", (char **)names->pdata);
    return g_strdup_printf("%s %s", lead, *all ? all : "none");
}

gboolean overrides_check(const Overrides *one, const Overrides *other, GError **error) {
    other = other ? other : one;
    for (guint i = 0; i < one->values->len; i++) {
        const Override *value = one->values->pdata[i];
        const Override *twin = other->values->pdata[i];
        if (value->taken || twin->taken)
            continue;
        if (!value->labels->len && !twin->labels->len) {
            g_autofree char *advice = advise(one->axes, other->axes, value->axis, "they have");
            return fail(error, "--axis: no suite has an axis named \"%s\"; %s", value->axis, advice);
        }
        g_autofree char *advice = advise(value->labels, twin->labels, value->text, "it takes values like");
        return fail(error, "--axis: \"%s\" is no value for the axis %s; %s", value->text, value->axis,
                    advice);
    }
    return TRUE;
}

char *overrides_extend_digest(const Overrides *overrides, char *digest) {
    for (guint i = 0; i < overrides->values->len; i++) {
        const Override *value = overrides->values->pdata[i];
        g_autofree char *text = g_strdup_printf("%s %s=%s", digest, value->axis, value->text);
        g_free(digest);
        digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    }
    return digest;
}
