/* Defines launch(), and reads its shape and its arguments. */
#include "suite/calls.h"
#include "suite/limits.h"
#include "suite/reading.h"
#include "suite/values.h"
#include "suite/view.h"

/* Reads the number or list on top of the stack, padded with ones, and returns how many it gave. */
static guint read_sizes(lua_State *L, const char *what, size_t sizes[3]) {
    sizes[0] = sizes[1] = sizes[2] = 1;
    if (lua_type(L, -1) == LUA_TNUMBER) {
        sizes[0] = (size_t)read_integer(L, -1, what, 1, G_MAXINT64);
        return 1;
    }
    if (!lua_istable(L, -1))
        read_refuse(L, -1, what, "a number or a list of up to three");
    size_t count = read_list(L, -1, what);
    if (count < 1 || count > 3)
        script_fail(L, "%s has %zu dimensions; give one, two or three", what, count);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        sizes[i] = (size_t)read_integer(L, -1, what, 1, G_MAXINT64);
        lua_pop(L, 1);
    }
    return (guint)count;
}

static void read_shape(lua_State *L, Launch *launch) {
    read_field(L, 2, "range");
    launch->dimensions = read_sizes(L, "range", launch->range);
    if (read_field(L, 2, "workgroup")) {
        guint dimensions = read_sizes(L, "workgroup", launch->workgroup);
        while (dimensions > 1 && launch->workgroup[dimensions - 1] == 1)
            dimensions--;
        if (dimensions > launch->dimensions)
            script_fail(L, "workgroup has %u dimensions, but range has only %u; give the range as many",
                        dimensions, launch->dimensions);
    }
    gint64 items = 1;
    for (size_t i = 0; i < 3; i++) {
        size_t group = MAX(launch->workgroup[i], 1);
        launch->global[i] = (launch->range[i] + group - 1) / group * group;
        if (__builtin_mul_overflow(items, launch->global[i], &items))
            script_fail(L, "the launch has 2^63 work-items or more; make range or workgroup smaller");
    }
}

static Argument read_argument(lua_State *L, int index) {
    if (lua_type(L, index) == LUA_TNUMBER)
        return (Argument){.kind = ARGUMENT_NUMBER, .number = read_number(L, index, "an argument")};
    const Buffer *buffer = view_buffer(L, index);
    if (buffer)
        return (Argument){.kind = ARGUMENT_BUFFER, .buffer = buffer};
    const Value *value = value_at(L, index, VALUE_SCALAR);
    if (value)
        return (Argument){.kind = ARGUMENT_SCALAR, .number = value->number, .type = value->type};
    value = value_at(L, index, VALUE_LOCAL);
    if (value)
        return (Argument){.kind = ARGUMENT_LOCAL, .local_size = value->size};
    value = value_at(L, index, VALUE_BYTES);
    if (!value)
        read_refuse(L, index, script_format(L, "the kernel's argument %d", index - 2),
                    "a buffer, a number, a typed scalar, local_memory(bytes) or bytes(s)");
    return (Argument){.kind = ARGUMENT_BYTES, .bytes = g_bytes_new(value->bytes, value->size)};
}

static int call_launch(lua_State *L, Draft *draft) {
    static const char *const KEYS[] = {"range", "workgroup", "timed", NULL};
    int last = lua_gettop(L);
    if (last - 2 > LIMIT_ARGUMENTS)
        script_fail(L, "the launch passes the limit of %d arguments; put them in a buffer", LIMIT_ARGUMENTS);
    Step *step = draft_add_step(L, draft);
    Launch *launch = step->launch = g_new0(Launch, 1);
    launch->arguments = g_array_new(FALSE, FALSE, sizeof(Argument));
    launch->kernel = kernels_use(L, 1, draft, "the first argument of launch()");
    read_table(L, 2, "the second argument of launch()", KEYS);
    read_shape(L, launch);
    step->timed = !read_field(L, 2, "timed") || read_flag(L, -1, "timed");
    if (!step->timed && draft->has_timed_launch)
        script_fail(L,
                    "a launch with timed = false follows a timed one; only leading launches can be untimed, "
                    "so move it ahead or time it");
    draft->has_timed_launch = step->timed;
    for (int index = 3; index <= last; index++) {
        Argument argument = read_argument(L, index);
        g_array_append_val(launch->arguments, argument);
    }
    return 0;
}

void launches_open(lua_State *L) {
    draft_register(L, "launch", call_launch);
}
