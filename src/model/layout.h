/* The types of elements as OpenCL C lays them out: scalars, vectors and structs.
 *
 * An element is a row of numbers, with perhaps some padding between them. The numbers of a buffer are counted
 * through all its elements, so padding has no index and no comparison meets it. */
#pragma once

#include "model/element.h"

/* Where one number lies. */
typedef struct {
    ElementType type;
    guint column; /* the numbers of one field share it, since they are of like magnitude */
    size_t offset;
} Place;

typedef struct Layout Layout;

/* A field of a struct. */
typedef struct {
    const char *name;
    const Layout *layout;
    size_t length;        /* 0 where it is no array */
    size_t offset, first; /* of its first byte and its first number, within the struct */
} Member;

typedef enum { LAYOUT_SCALAR, LAYOUT_VECTOR, LAYOUT_STRUCT } LayoutKind;

/* Layouts last as long as the process, and equal ones are the same object. */
struct Layout {
    LayoutKind kind;
    const char *name;    /* Float32, Float32x3, Struct{tag,at} */
    const char *cl_name; /* float, float3, struct { uchar tag; float3 at; } */
    size_t size, alignment;
    ElementType type; /* that of all its numbers; UInt8 where they differ */
    size_t count;     /* of its numbers */
    const Place *places;
    guint column_count;
    const Member *members;
    guint member_count;
    const guint8 *used; /* for each byte, 0 where it is padding; NULL where it has none */
    /* Equal for layouts that put the same numbers in the same places, such as `float` and `float4`. */
    guint64 signature;
};

const Layout *layout_of_scalar(ElementType type);
const Layout *layout_of_vector(ElementType type, size_t lanes);
/* The members need only a name, a layout and a length. Passing a limit is an error. */
const Layout *layout_of_struct(const Member *members, guint count, GError **error);

static inline size_t member_numbers(const Member *member) {
    return MAX(member->length, 1) * member->layout->count;
}

/* In the functions below, `i` counts the numbers of an array of elements. */
static inline Place layout_place(const Layout *layout, size_t i) {
    if (layout->count == 1)
        return (Place){layout->type, 0, i * layout->size};
    Place place = layout->places[i % layout->count];
    place.offset += i / layout->count * layout->size;
    return place;
}

static inline Number layout_load(const Layout *layout, const void *elements, size_t i) {
    Place place = layout_place(layout, i);
    return element_load(place.type, (const char *)elements + place.offset, 0);
}

/* The way to the number within its element, such as ".at.y" or ".qs[3]". The caller frees it. */
char *layout_path(const Layout *layout, size_t i);

gboolean layout_has_type(const Layout *layout, ElementType type);
gboolean layout_has_floats(const Layout *layout);
/* Sets the padding in `size` bytes of elements to zero. */
void layout_blank_padding(const Layout *layout, void *elements, size_t size);
