/* The calls that declare buffers and say what they should hold. */
#include <math.h>

#include "suite/calls.h"
#include "suite/fill.h"
#include "suite/limits.h"
#include "suite/reading.h"
#include "suite/types.h"
#include "suite/view.h"

static const char *read_new_name(lua_State *L, const GPtrArray *buffers) {
    const char *name = read_name(L, 1, "a buffer's name, its first argument,");
    if (buffers->len == LIMIT_BUFFERS_IN_CASE)
        script_fail(L, "the case passes the limit of %d buffers; use fewer", LIMIT_BUFFERS_IN_CASE);
    for (guint i = 0; i < buffers->len; i++)
        if (g_str_equal(((const Buffer *)buffers->pdata[i])->name, name))
            script_fail(L, "the case already has a buffer named '%s'; rename one", name);
    return name;
}

/* These two read the third argument, and return how many elements it makes, or G_MAXSIZE for more. */
static size_t read_count(lua_State *L, const char *name) {
    return (size_t)read_integer(L, 3, script_format(L, "the count of '%s'", name), 0, G_MAXINT64);
}

static size_t read_image_sizes(lua_State *L, const char *name, Image *image) {
    const ImageKindInfo *kind = &IMAGE_KINDS[image->kind];
    const char *what = script_format(L, "the size of '%s'", name);
    guint given = read_sizes(L, 3, what, 1, image->sizes);
    if (given != kind->dimensions)
        script_fail(L, "%s has %u number%s, but an %s takes { width%s%s }", what, given,
                    given == 1 ? "" : "s", kind->name, g_strcmp0(kind->axes[1], "y") == 0 ? ", height" : "",
                    image->kind == IMAGE_3D         ? ", depth"
                    : image->kind >= IMAGE_1D_ARRAY ? ", layers"
                                                    : "");
    size_t count = CHANNEL_COUNTS[image->order];
    for (guint d = 0; d < given; d++)
        if (__builtin_mul_overflow(count, image->sizes[d], &count))
            return G_MAXSIZE;
    return count;
}

static int declare_buffer(lua_State *L, Draft *draft, BufferRole role, const char *usage) {
    gboolean has_fill = role == ROLE_INPUT || role == ROLE_INOUT;
    read_at_most(L, has_fill ? 4 : 3, usage);
    GPtrArray *buffers = draft->plan.buffers;
    const char *name = read_new_name(L, buffers);
    const SuiteType *type = type_at(L, 2);
    if (!type)
        read_refuse(L, 2, script_format(L, "the type of '%s'", name), "a type such as Float32 or Int32");
    Image image = type->image;
    size_t count = type->storage == STORAGE_IMAGE ? read_image_sizes(L, name, &image) : read_count(L, name);
    if (count > ((size_t)LIMIT_BUFFER_GIB << 30) / type->layout->size)
        script_fail(L, "buffer '%s', with %zu elements of %s, passes the limit of %d GiB; use fewer", name,
                    count, type->layout->name, LIMIT_BUFFER_GIB);
    Buffer *buffer = g_new(Buffer, 1);
    *buffer = (Buffer){.name = g_strdup(name),
                       .position = buffers->len,
                       .role = role,
                       .storage = type->storage,
                       .image = image,
                       .layout = type->layout,
                       .count = count * type->layout->count,
                       .tolerance = {NAN, NAN, NAN}};
    g_ptr_array_add(buffers, buffer);
    if (has_fill)
        fill_read(L, 4, buffer, "fill", &buffer->fill);
    view_push(L, draft, buffer, NULL);
    return 1;
}

static int call_input(lua_State *L, Draft *draft) {
    return declare_buffer(L, draft, ROLE_INPUT, "input(name, type, count, fill)");
}

static int call_output(lua_State *L, Draft *draft) {
    return declare_buffer(L, draft, ROLE_OUTPUT, "output(name, type, count); for a fill, use inout()");
}

static int call_inout(lua_State *L, Draft *draft) {
    return declare_buffer(L, draft, ROLE_INOUT, "inout(name, type, count, fill)");
}

static int call_scratch(lua_State *L, Draft *draft) {
    return declare_buffer(L, draft, ROLE_SCRATCH, "scratch(name, type, count); for a fill, use inout()");
}

/* Returns the buffer in the first argument, and refuses more than `most` arguments. */
static Buffer *read_buffer(lua_State *L, int most, const char *usage) {
    read_at_most(L, most, usage);
    Buffer *buffer = view_buffer(L, 1);
    if (!buffer)
        read_refuse(L, 1, script_format(L, "the first argument of %s", usage), "a buffer");
    return buffer;
}

static int call_write(lua_State *L, Draft *draft) {
    const Buffer *buffer = read_buffer(L, 2, "write(buffer, fill)");
    Step *step = draft_add_step(L, draft);
    step->buffer = buffer;
    fill_read(L, 2, buffer, script_format(L, "write %u", draft->writes++), &step->fill);
    return 0;
}

static Oracle *oracle_new(Draft *draft, const Buffer *buffer) {
    Oracle *oracle = g_new(Oracle, 1);
    *oracle = (Oracle){.draft = draft, .buffer = buffer};
    return oracle;
}

static void read_tolerance(lua_State *L, int index, Tolerance *tolerance) {
    static const char *const KEYS[] = {"ulp", "rel", "abs", NULL};
    double *const fields[] = {&tolerance->ulp, &tolerance->rel, &tolerance->abs};
    read_table(L, index, "the tolerance of expect()", KEYS);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (read_field(L, index, KEYS[i]))
            *fields[i] = read_amount(L, -1, KEYS[i]);
}

/* A table with keys is a tolerance, unless one of them is a field of the buffer's struct. */
static gboolean is_tolerance(lua_State *L, int index, const Layout *layout) {
    const char *const *keys = read_keys(L, index);
    for (guint i = 0; i < layout->member_count; i++)
        if (g_strv_contains(keys, layout->members[i].name))
            return FALSE;
    return lua_rawlen(L, index) == 0 && *keys;
}

static int call_expect(lua_State *L, Draft *draft) {
    Buffer *buffer = read_buffer(L, 3, "expect(buffer, values, tolerance)");
    if (lua_isnil(L, 3) && lua_istable(L, 2) && is_tolerance(L, 2, buffer->layout))
        lua_insert(L, 2);
    if (lua_isnil(L, 2) && lua_isnil(L, 3))
        script_fail(L, "expect() of '%s' has neither values nor a tolerance; give one", buffer->name);
    if (!lua_isnil(L, 3))
        read_tolerance(L, 3, &buffer->tolerance);
    if (lua_isnil(L, 2))
        return 0;
    if (buffer->expect)
        script_fail(L,
                    "'%s' already has expected values, from %s; only its final contents are checked, so "
                    "keep one expect()",
                    buffer->name, buffer->expect->values->location);
    buffer->expect = oracle_new(draft, buffer);
    fill_read(L, 2, buffer, "expect", &buffer->expect->values);
    return 0;
}

static int call_verify(lua_State *L, Draft *draft) {
    Buffer *buffer = read_buffer(L, 2, "verify(buffer, function(result) ... end)");
    if (!lua_isfunction(L, 2))
        read_refuse(L, 2, "the second argument of verify()", "a function of the result");
    int function = draft_hold(L, draft, 2);
    if (!buffer->verify) {
        buffer->verify = oracle_new(draft, buffer);
        buffer->verify->verifiers = g_array_new(FALSE, FALSE, sizeof(Verifier));
    }
    Verifier verifier = {function, g_strdup(script_location(L))};
    g_array_append_val(buffer->verify->verifiers, verifier);
    return 0;
}

void buffers_open(lua_State *L) {
    draft_register(L, "input", call_input);
    draft_register(L, "output", call_output);
    draft_register(L, "inout", call_inout);
    draft_register(L, "scratch", call_scratch);
    draft_register(L, "write", call_write);
    draft_register(L, "expect", call_expect);
    draft_register(L, "verify", call_verify);
}
