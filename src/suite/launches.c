/* Defines launch() and slice(), and reads a launch's shape and its arguments. */
#include <string.h>

#include "suite/calls.h"
#include "suite/limits.h"
#include "suite/reading.h"
#include "suite/values.h"
#include "suite/view.h"

static void read_offset(lua_State *L, Launch *launch) {
    size_t offset[3];
    guint dimensions = read_sizes(L, -1, "offset", 0, offset);
    if (dimensions > launch->dimensions)
        script_fail(L, "offset has %u dimensions, but range has only %u; give the range as many", dimensions,
                    launch->dimensions);
    memcpy(launch->offset, offset, dimensions * sizeof *offset);
}

static void read_shape(lua_State *L, Launch *launch) {
    read_field(L, 2, "range");
    launch->dimensions = read_sizes(L, -1, "range", 0, launch->range);
    if (read_field(L, 2, "offset"))
        read_offset(L, launch);
    if (read_field(L, 2, "workgroup")) {
        guint dimensions = read_sizes(L, -1, "workgroup", 1, launch->workgroup);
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
    Argument argument;
    if (view_argument(L, index, &argument))
        return argument;
    if (value_at(L, index, VALUE_NULL))
        return (Argument){.kind = ARGUMENT_NULL};
    const Value *value = value_at(L, index, VALUE_SCALAR);
    if (value)
        return (Argument){.kind = ARGUMENT_SCALAR, .number = value->number, .type = value->type};
    value = value_at(L, index, VALUE_LOCAL);
    if (value)
        return (Argument){.kind = ARGUMENT_LOCAL, .local_size = value->size};
    value = value_at(L, index, VALUE_SAMPLER);
    if (value)
        return (Argument){.kind = ARGUMENT_SAMPLER, .sampling = value->sampling};
    value = value_at(L, index, value_at(L, index, VALUE_BYTES) ? VALUE_BYTES : VALUE_AGGREGATE);
    if (!value)
        read_refuse(
            L, index, script_format(L, "the kernel's argument %d", index - 2),
            "a buffer, a number, a typed value, a slice, a sampler, null, local_memory(bytes) or bytes(s)");
    return (Argument){
        .kind = ARGUMENT_BYTES, .bytes = g_bytes_new(value->bytes, value->size), .layout = value->layout};
}

static int call_launch(lua_State *L, Draft *draft) {
    static const char *const KEYS[] = {"range", "workgroup", "offset", "timed", NULL};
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

static int call_slice(lua_State *L, Draft *draft) {
    read_at_most(L, 3, "slice(buffer, first, count)");
    Argument whole;
    if (!view_argument(L, 1, &whole))
        read_refuse(L, 1, "the first argument of slice()", "a buffer");
    const char *name = whole.buffer->name;
    if (whole.buffer->storage == STORAGE_IMAGE)
        script_fail(L, "'%s' is an image, which has no slices; give the launch an offset", name);
    size_t first = (size_t)read_integer(L, 2, "first in slice(buffer, first, count)", 0, G_MAXINT64);
    size_t count = (size_t)read_integer(L, 3, "count in slice(buffer, first, count)", 0, G_MAXINT64);
    if (first + count > whole.slice.count)
        script_fail(L,
                    "a slice of %zu elements from %zu ends beyond the %zu elements of '%s'; make it smaller",
                    count, first, whole.slice.count, name);
    view_push_slice(L, draft, whole.buffer, (Slice){whole.slice.first + first, count});
    return 1;
}

void launches_open(lua_State *L) {
    draft_register(L, "slice", call_slice);
    draft_register(L, "launch", call_launch);
}
