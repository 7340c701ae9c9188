#include "suite/types.h"

#include <string.h>

#include "suite/limits.h"
#include "suite/reading.h"
#include "suite/values.h"

static const char METATABLE[] = "type";

const SuiteType *type_at(lua_State *L, int index) {
    return luaL_testudata(L, index, METATABLE);
}

const char *type_cl_name(const SuiteType *type) {
    return type->storage == STORAGE_IMAGE ? IMAGE_KINDS[type->image.kind].cl_name : type->layout->cl_name;
}

static const char *name_of(lua_State *L, const SuiteType *type) {
    if (type->storage != STORAGE_IMAGE)
        return script_format(L, type->storage == STORAGE_SVM ? "SVM(%s)" : "%s", type->layout->name);
    return script_format(L, "%s(%s,%s%s)", IMAGE_KINDS[type->image.kind].name, type->layout->name,
                         CHANNEL_ORDER_NAMES[type->image.order],
                         type->image.is_normalized ? ",normalized" : "");
}

void type_push(lua_State *L, SuiteType type) {
    const char *key = lua_pushfstring(L, "type %p %d %d %d %d", (const void *)type.layout, type.storage,
                                      type.image.kind, type.image.order, type.image.is_normalized);
    if (lua_getfield(L, LUA_REGISTRYINDEX, key) == LUA_TNIL) {
        *(SuiteType *)lua_newuserdatauv(L, sizeof type, 0) = type;
        luaL_setmetatable(L, METATABLE);
        lua_copy(L, -1, -2);
        lua_setfield(L, LUA_REGISTRYINDEX, key);
    }
    lua_remove(L, -2);
}

/* A vector and an image answer for their lanes and channels. A struct has no one kind of number. */
static int get_field(lua_State *L) {
    static const char *const FIELDS[] = {"size", "name", "cl_name", "is_float", "is_signed", "epsilon", NULL};
    static const char *const STRUCT_FIELDS[] = {"size", "name", "cl_name", NULL};
    const SuiteType *type = luaL_checkudata(L, 1, METATABLE);
    const char *const *fields = type->layout->kind == LAYOUT_STRUCT ? STRUCT_FIELDS : FIELDS;
    const ElementInfo *info = &ELEMENTS[type->layout->type];
    const char *key = luaL_tolstring(L, 2, NULL);
    if (!g_strv_contains(fields, key))
        script_fail(L, "%s has no field '%s'; %s", name_of(L, type), key,
                    read_suggestion(L, fields, key, NULL));
    if (g_str_equal(key, "size"))
        lua_pushinteger(L, (lua_Integer)type->layout->size);
    else if (g_str_equal(key, "name"))
        lua_pushstring(L, type->storage == STORAGE_BUFFER ? type->layout->name : name_of(L, type));
    else if (g_str_equal(key, "cl_name"))
        lua_pushstring(L, type_cl_name(type));
    else if (g_str_equal(key, "is_float"))
        lua_pushboolean(L, info->is_float);
    else if (g_str_equal(key, "is_signed"))
        lua_pushboolean(L, info->is_signed);
    else
        lua_pushnumber(L, info->epsilon);
    return 1;
}

static int get_name(lua_State *L) {
    lua_getfield(L, 1, "name");
    return 1;
}

static int join(lua_State *L) {
    luaL_tolstring(L, 1, NULL);
    luaL_tolstring(L, 2, NULL);
    lua_concat(L, 2);
    return 1;
}

static int make_value(lua_State *L) {
    const SuiteType *type = luaL_checkudata(L, 1, METATABLE);
    if (type->storage != STORAGE_BUFFER)
        script_fail(L, "%s has no values of its own; give it to input(), output(), inout() or scratch()",
                    name_of(L, type));
    read_at_most(L, 2, "Type(value)");
    value_push_typed(L, 2, type->layout);
    return 1;
}

static const Layout *read_element(lua_State *L, int index, const char *what) {
    const SuiteType *type = type_at(L, index);
    if (!type || type->storage != STORAGE_BUFFER)
        script_fail(L, "%s must be a scalar, Vector or Struct type, not %s", what,
                    type ? name_of(L, type) : read_description(L, index));
    return type->layout;
}

static const Layout *read_scalar(lua_State *L, int index, const char *what) {
    const SuiteType *type = type_at(L, index);
    if (!type || type->storage != STORAGE_BUFFER || type->layout->kind != LAYOUT_SCALAR)
        script_fail(L, "%s must be a scalar type such as Float32, not %s", what,
                    type ? name_of(L, type) : read_description(L, index));
    return type->layout;
}

static int make_vector(lua_State *L) {
    read_at_most(L, 2, "Vector(type, lanes)");
    const Layout *lane = read_scalar(L, 1, "the type in Vector(type, lanes)");
    gint64 lanes = read_integer(L, 2, "lanes in Vector(type, lanes)", G_MININT64, G_MAXINT64);
    if (lanes != 2 && lanes != 3 && lanes != 4 && lanes != 8 && lanes != 16)
        read_refuse(L, 2, "lanes in Vector(type, lanes)", "2, 3, 4, 8 or 16");
    type_push(L, (SuiteType){.layout = layout_of_vector(lane->type, (size_t)lanes)});
    return 1;
}

/* Reads the entry on top of the stack, which is number `position` of the list, counted from 0. */
static Member read_member(lua_State *L, const Member *earlier, size_t position) {
    int entry = lua_gettop(L);
    const char *what = script_format(L, "field %zu of the Struct", position + 1);
    if (!lua_istable(L, entry) || read_list(L, entry, what) > 3)
        read_refuse(L, entry, what, "{ name, type } or { name, type, length }");
    for (lua_Integer i = 1; i <= 3; i++)
        lua_rawgeti(L, entry, i);
    Member member = {.name = read_name(L, entry + 1, script_format(L, "the name of %s", what))};
    if (g_ascii_isdigit(*member.name) || member.name[strspn(member.name, IDENTIFIER_LETTERS)])
        script_fail(L, "'%s' cannot name a field; use the name that the kernel's struct has", member.name);
    for (size_t i = 0; i < position; i++)
        if (g_str_equal(earlier[i].name, member.name))
            script_fail(L, "the Struct has two fields named '%s'; rename one", member.name);
    member.layout = read_element(L, entry + 2, script_format(L, "the type of field '%s'", member.name));
    if (!lua_isnil(L, entry + 3))
        member.length = (size_t)read_integer(
            L, entry + 3, script_format(L, "the length of field '%s'", member.name), 1, G_MAXINT32);
    return member;
}

static int make_struct(lua_State *L) {
    read_at_most(L, 1, "Struct { { name, type }, ... }");
    size_t count = read_list(L, 1, "the fields of a Struct");
    if (count == 0 || count > LIMIT_FIELDS)
        script_fail(L, "the Struct has %zu fields; give it from 1 to the limit of %d", count, LIMIT_FIELDS);
    Member *members = script_keep(L, g_new(Member, count));
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        members[i] = read_member(L, members, i);
        lua_settop(L, 1);
    }
    GError *error = NULL;
    const Layout *layout = layout_of_struct(members, (guint)count, &error);
    if (!layout)
        script_raise(L, script_location(L), error);
    type_push(L, (SuiteType){.layout = layout});
    return 1;
}

/* `name` is NULL for the usual order. */
static ChannelOrder find_order(lua_State *L, gint64 channels, const char *name) {
    const char **fitting = script_keep(L, g_new0(const char *, CHANNEL_ORDER_COUNT + 1));
    size_t count = 0;
    for (ChannelOrder order = 0; order < CHANNEL_ORDER_COUNT; order++) {
        if (CHANNEL_COUNTS[order] != channels)
            continue;
        if (!name || g_ascii_strcasecmp(name, CHANNEL_ORDER_NAMES[order]) == 0)
            return order;
        fitting[count++] = CHANNEL_ORDER_NAMES[order];
    }
    if (count == 0)
        read_refuse(L, 2, "an image's number of channels", "1, 2 or 4");
    script_fail(L, "'%s' is no order of %d channel%s; use one of: %s", name, (int)channels,
                channels == 1 ? "" : "s", (char *)script_keep(L, g_strjoinv(", ", (char **)fitting)));
}

/* The upvalue is the ImageKind. */
static int make_image(lua_State *L) {
    static const char *const KEYS[] = {"normalized", "order", NULL};
    Image image = {.kind = (ImageKind)lua_tointeger(L, lua_upvalueindex(1))};
    read_at_most(L, 3, script_format(L, "%s(type, channels, settings)", IMAGE_KINDS[image.kind].name));
    const Layout *channel = read_scalar(L, 1, "the type of an image's channels");
    gint64 channels = read_integer(L, 2, "an image's number of channels", G_MININT64, G_MAXINT64);
    const char *order = NULL;
    if (!lua_isnil(L, 3)) {
        read_table(L, 3, "the settings of an image", KEYS);
        image.is_normalized = read_field(L, 3, "normalized") && read_flag(L, -1, "normalized");
        order = read_field(L, 3, "order") ? read_text(L, -1, "order") : NULL;
    }
    image.order = find_order(L, channels, order);
    if (channel->size == 8)
        script_fail(L, "no image has channels of %s; use a type of 8, 16 or 32 bits", channel->name);
    if (image.is_normalized && (channel->size == 4 || ELEMENTS[channel->type].is_float))
        script_fail(L, "channels of %s cannot be normalized; only integers of 8 or 16 bits can",
                    channel->name);
    type_push(L, (SuiteType){channel, STORAGE_IMAGE, image});
    return 1;
}

static int make_svm(lua_State *L) {
    read_at_most(L, 1, "SVM(type)");
    type_push(L, (SuiteType){.layout = read_element(L, 1, "the type in SVM(type)"), .storage = STORAGE_SVM});
    return 1;
}

void types_open(lua_State *L) {
    static const luaL_Reg METHODS[] = {{"__index", get_field},
                                       {"__tostring", get_name},
                                       {"__concat", join},
                                       {"__call", make_value},
                                       {NULL, NULL}};
    luaL_newmetatable(L, METATABLE);
    luaL_setfuncs(L, METHODS, 0);
    lua_pushboolean(L, FALSE);
    lua_setfield(L, -2, "__metatable");
    lua_pop(L, 1);
    for (ElementType type = 0; type < ELEMENT_TYPE_COUNT; type++) {
        type_push(L, (SuiteType){.layout = layout_of_scalar(type)});
        lua_setglobal(L, ELEMENTS[type].name);
    }
    for (ImageKind kind = 0; kind < IMAGE_KIND_COUNT; kind++) {
        lua_pushinteger(L, kind);
        lua_pushcclosure(L, make_image, 1);
        lua_setglobal(L, IMAGE_KINDS[kind].name);
    }
    lua_register(L, "Vector", make_vector);
    lua_register(L, "Struct", make_struct);
    lua_register(L, "SVM", make_svm);
}
