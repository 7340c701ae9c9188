#include "suite/view.h"

#include "suite/aggregates.h"
#include "suite/contents.h"
#include "suite/reading.h"
#include "suite/types.h"

struct View {
    const void *elements;
    size_t readable;  /* 0 until the elements are made, and after a result is closed */
    ElementType type; /* ELEMENT_TYPE_COUNT for vectors and structs */
    guint64 serial;   /* the draft's; the other fields are valid only while that draft runs */
    const Buffer *buffer;
    Slice slice;
    gboolean is_slice;
};

static gboolean is_current(lua_State *L, const View *view) {
    const Draft *draft = script_of(L)->context.draft;
    return draft && draft->serial == view->serial;
}

static const Buffer *current_buffer(lua_State *L, const View *view) {
    if (view->serial == 0)
        script_fail(L,
                    "a result is used after its verify() function returned; copy the values that you need");
    if (!is_current(L, view))
        script_fail(L, "this buffer belongs to another case; declare it in the case that uses it");
    return view->buffer;
}

static inline void push_element(lua_State *L, const View *view, size_t i) {
    switch (view->type) {
    case ELEMENT_FLOAT32:
        lua_pushnumber(L, ((const float *)view->elements)[i]);
        break;
    case ELEMENT_FLOAT64:
        lua_pushnumber(L, ((const double *)view->elements)[i]);
        break;
    case ELEMENT_FLOAT16:
        lua_pushnumber(L, element_load(view->type, view->elements, i).real);
        break;
    case ELEMENT_INT32:
        lua_pushinteger(L, ((const gint32 *)view->elements)[i]);
        break;
    case ELEMENT_TYPE_COUNT:
        aggregate_push(L, view->buffer->layout,
                       (const char *)view->elements + i * view->buffer->layout->size);
        break;
    default:
        lua_pushinteger(L, element_load(view->type, view->elements, i).integer);
    }
}

static void push_field(lua_State *L, const View *view, const char *key) {
    const Buffer *buffer = current_buffer(L, view);
    static const char *const FIELDS[] = {"count", "name", "type", NULL};
    if (g_str_equal(key, "count"))
        lua_pushinteger(L, (lua_Integer)view->slice.count);
    else if (g_str_equal(key, "name"))
        lua_pushstring(L, buffer->name);
    else if (g_str_equal(key, "type"))
        type_push(L, (SuiteType){buffer->layout, buffer->storage, buffer->image});
    else
        script_fail(L, "buffer '%s' has no field '%s'; %s", buffer->name, key,
                    read_suggestion(L, FIELDS, key, NULL));
}

static void make_readable(lua_State *L, View *view) {
    const Buffer *buffer = view->buffer;
    if (!buffer->fill)
        script_fail(L, "'%s' is %s buffer, so it has no initial values; read its result in verify()",
                    buffer->name, buffer->role == ROLE_OUTPUT ? "an output" : "a scratch");
    GError *error = NULL;
    const char *contents = fill_contents(buffer->fill, &error);
    if (!contents)
        script_raise(L, NULL, error);
    view->elements = contents + view->slice.first * buffer->layout->size;
    view->readable = view->slice.count;
}

G_GNUC_NO_INLINE static int index_slowly(lua_State *L, View *view) {
    const Buffer *buffer = current_buffer(L, view);
    if (lua_type(L, 2) == LUA_TSTRING) {
        push_field(L, view, lua_tostring(L, 2));
        return 1;
    }
    int is_whole = 0;
    size_t i = (size_t)lua_tointegerx(L, 2, &is_whole);
    if (view->slice.count == 0)
        script_fail(L, "index %s is outside buffer '%s', which is empty", read_description(L, 2),
                    buffer->name);
    if (!is_whole || i >= view->slice.count)
        script_fail(L, "index %s is outside %s '%s', whose indices are the whole numbers 0 to %zu",
                    read_description(L, 2), view->is_slice ? "this slice of" : "buffer", buffer->name,
                    view->slice.count - 1);
    if (view->readable == 0)
        make_readable(L, view);
    push_element(L, view, i);
    return 1;
}

/* Checking spends most of its time here. The metatable is hidden, so the first argument is always a view. */
static int index_view(lua_State *L) {
    View *view = lua_touserdata(L, 1);
    int is_whole = 0;
    size_t i = (size_t)lua_tointegerx(L, 2, &is_whole);
    if (G_UNLIKELY(!is_whole || i >= view->readable || !is_current(L, view)))
        return index_slowly(L, view);
    push_element(L, view, i);
    return 1;
}

static int count_view(lua_State *L) {
    push_field(L, lua_touserdata(L, 1), "count");
    return 1;
}

static int refuse_assignment(lua_State *L) {
    script_fail(L, "buffer '%s' cannot be assigned to; give its contents as a fill, or use write()",
                current_buffer(L, lua_touserdata(L, 1))->name);
}

static void push_metatable(lua_State *L) {
    static const luaL_Reg METHODS[] = {
        {"__index", index_view}, {"__len", count_view}, {"__newindex", refuse_assignment}, {NULL, NULL}};
    if (luaL_newmetatable(L, "buffer")) {
        luaL_setfuncs(L, METHODS, 0);
        lua_pushboolean(L, FALSE);
        lua_setfield(L, -2, "__metatable");
    }
}

View *view_push(lua_State *L, const Draft *draft, const Buffer *buffer, const void *result) {
    View *view = lua_newuserdatauv(L, sizeof *view, 0);
    size_t count = buffer_elements(buffer);
    ElementType type = buffer->layout->kind == LAYOUT_SCALAR ? buffer->layout->type : ELEMENT_TYPE_COUNT;
    *view = (View){result, result ? count : 0, type, draft->serial, buffer, {0, count}, FALSE};
    push_metatable(L);
    lua_setmetatable(L, -2);
    return view;
}

void view_push_slice(lua_State *L, const Draft *draft, const Buffer *buffer, Slice slice) {
    View *view = view_push(L, draft, buffer, NULL);
    view->slice = slice;
    view->is_slice = TRUE;
}

void view_close(View *view) {
    *view = (View){0};
}

Buffer *view_buffer(lua_State *L, int index) {
    Argument argument = {0};
    if (view_argument(L, index, &argument) && argument.is_slice)
        script_fail(L, "a slice is only an argument of a launch; give the whole of '%s' here",
                    argument.buffer->name);
    return (Buffer *)argument.buffer;
}

gboolean view_argument(lua_State *L, int index, Argument *argument) {
    const View *view = luaL_testudata(L, index, "buffer");
    if (view)
        *argument = (Argument){.kind = ARGUMENT_BUFFER,
                               .buffer = current_buffer(L, view),
                               .is_slice = view->is_slice,
                               .slice = view->slice};
    return view != NULL;
}
