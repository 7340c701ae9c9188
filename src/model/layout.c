#include "model/layout.h"

#include <string.h>

#include "support/error.h"
#include "support/random.h"

enum { MAX_STRUCT_BYTES = 4 << 20, MAX_DECLARATION_BYTES = 64 << 10, MAX_KEPT_MIB = 256 };

static GMutex lock;
static GHashTable *layouts; /* by `cl_name` */
static size_t kept_bytes;

static const Layout *find(const char *cl_name) {
    if (!layouts)
        layouts = g_hash_table_new(g_str_hash, g_str_equal);
    return g_hash_table_lookup(layouts, cl_name);
}

/* Works out what follows from the places, and keeps the layout for good. */
static const Layout *keep(Layout layout) {
    g_autofree guint8 *used = g_malloc0(layout.size);
    gboolean is_uniform = TRUE;
    layout.signature = layout.size;
    for (const Place *place = layout.places; place < layout.places + layout.count; place++) {
        memset(used + place->offset, 1, ELEMENTS[place->type].size);
        is_uniform &= place->type == layout.places[0].type;
        layout.signature = random_at(random_at(layout.signature, place->type), place->offset);
    }
    layout.type = is_uniform ? layout.places[0].type : ELEMENT_UINT8;
    if (memchr(used, 0, layout.size))
        layout.used = g_steal_pointer(&used);
    else if (is_uniform)
        layout.signature = layout.type;
    Layout *kept = g_memdup2(&layout, sizeof layout);
    g_hash_table_insert(layouts, (void *)kept->cl_name, kept);
    return kept;
}

const Layout *layout_of_scalar(ElementType type) {
    return layout_of_vector(type, 1);
}

const Layout *layout_of_vector(ElementType type, size_t lanes) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    const ElementInfo *lane = &ELEMENTS[type];
    g_autofree char *cl_name =
        lanes == 1 ? g_strdup(lane->cl_name) : g_strdup_printf("%s%zu", lane->cl_name, lanes);
    if (find(cl_name))
        return find(cl_name);
    Place *places = g_new0(Place, lanes);
    for (size_t i = 0; i < lanes; i++)
        places[i] = (Place){type, 0, i * lane->size};
    size_t size = (lanes == 3 ? 4 : lanes) * lane->size;
    return keep((Layout){.kind = lanes == 1 ? LAYOUT_SCALAR : LAYOUT_VECTOR,
                         .name = lanes == 1 ? lane->name : g_strdup_printf("%sx%zu", lane->name, lanes),
                         .cl_name = g_steal_pointer(&cl_name),
                         .size = size,
                         .alignment = size,
                         .count = lanes,
                         .places = places,
                         .column_count = 1});
}

static size_t round_up(size_t size, size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

/* Gives each member its offset, and the struct its size. It stops at the first member that passes the limit.
 */
static void place_members(Layout *layout, Member *members) {
    for (Member *member = members;
         member < members + layout->member_count && layout->size <= MAX_STRUCT_BYTES; member++) {
        member->offset = round_up(layout->size, member->layout->alignment);
        member->first = layout->count;
        layout->size = member->offset + MAX(member->length, 1) * member->layout->size;
        layout->count += member_numbers(member);
        layout->alignment = MAX(layout->alignment, member->layout->alignment);
    }
    layout->size = round_up(layout->size, layout->alignment);
}

static void place_numbers(Layout *layout, const Member *members) {
    Place *places = g_new0(Place, layout->count);
    for (const Member *member = members; member < members + layout->member_count; member++) {
        for (size_t i = 0; i < member_numbers(member); i++) {
            Place inner = layout_place(member->layout, i);
            places[member->first + i] =
                (Place){inner.type, layout->column_count + inner.column, member->offset + inner.offset};
        }
        layout->column_count += member->layout->column_count;
    }
    layout->places = places;
}

const Layout *layout_of_struct(const Member *members, guint count, GError **error) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    g_autoptr(GString) name = g_string_new("Struct{");
    g_autoptr(GString) declaration = g_string_new("struct {");
    for (guint i = 0; i < count && declaration->len <= MAX_DECLARATION_BYTES; i++) {
        g_string_append_printf(name, "%s%c", members[i].name, i + 1 < count ? ',' : '}');
        g_string_append_printf(declaration, " %s %s", members[i].layout->cl_name, members[i].name);
        g_string_append_printf(declaration, members[i].length ? "[%zu];" : ";", members[i].length);
    }
    if (find(g_string_append(declaration, " }")->str))
        return find(declaration->str);
    g_autofree Member *placed = g_memdup2(members, count * sizeof *members);
    Layout layout = {.kind = LAYOUT_STRUCT, .alignment = 1, .member_count = count};
    place_members(&layout, placed);
    if (layout.size > MAX_STRUCT_BYTES || declaration->len > MAX_DECLARATION_BYTES)
        return fail_null(error,
                         "the struct passes the limit of %d MiB, or of %d KiB for its declaration; put its "
                         "large parts in buffers",
                         MAX_STRUCT_BYTES >> 20, MAX_DECLARATION_BYTES >> 10);
    size_t bytes = layout.count * sizeof(Place) + layout.size + 2 * declaration->len;
    if (kept_bytes + bytes > (size_t)MAX_KEPT_MIB << 20)
        return fail_null(error, "describing all the structs passes the limit of %d MiB; declare fewer",
                         MAX_KEPT_MIB);
    kept_bytes += bytes;
    place_numbers(&layout, placed);
    for (guint i = 0; i < count; i++)
        placed[i].name = g_intern_string(placed[i].name);
    layout.members = g_steal_pointer(&placed);
    layout.name = g_intern_string(name->str);
    layout.cl_name = g_intern_string(declaration->str);
    return keep(layout);
}

char *layout_path(const Layout *layout, size_t i) {
    GString *path = g_string_new(NULL);
    for (i %= layout->count; layout->kind == LAYOUT_STRUCT; i %= layout->count) {
        const Member *member = &layout->members[layout->member_count - 1];
        while (member->first > i)
            member--;
        i -= member->first;
        layout = member->layout;
        g_string_append_printf(path, member->length ? ".%s[%zu]" : ".%s", member->name, i / layout->count);
    }
    if (layout->kind == LAYOUT_VECTOR && layout->count <= 4)
        g_string_append_printf(path, ".%c", "xyzw"[i]);
    else if (layout->kind == LAYOUT_VECTOR)
        g_string_append_printf(path, ".s%zx", i);
    return g_string_free(path, FALSE);
}

gboolean layout_has_type(const Layout *layout, ElementType type) {
    for (size_t i = 0; i < layout->count; i++)
        if (layout->places[i].type == type)
            return TRUE;
    return FALSE;
}

gboolean layout_has_floats(const Layout *layout) {
    return layout_has_type(layout, ELEMENT_FLOAT32) || layout_has_type(layout, ELEMENT_FLOAT16) ||
           layout_has_type(layout, ELEMENT_FLOAT64);
}

void layout_blank_padding(const Layout *layout, void *elements, size_t size) {
    const guint8 *restrict used = layout->used;
    size_t period = layout->size;
    for (guint8 *restrict at = elements; used && at < (guint8 *)elements + size; at += period)
        for (size_t i = 0; i < period; i++)
            at[i] &= (guint8)-used[i];
}
