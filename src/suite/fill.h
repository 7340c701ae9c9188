/* Defines Fill and Oracle, which are opaque elsewhere. Each belongs to the plan that points to it. */
#pragma once

#include "suite/contents.h"
#include "suite/draft.h"

typedef enum { FILL_RULES, FILL_GIVEN, FILL_FUNCTION } FillKind;

/* What one number of each element is to be. An expectation may allow any value. */
typedef struct {
    enum { FILL_NUMBER, FILL_IOTA, FILL_RANDOM, FILL_ANY } kind;
    Number low, high;     /* FILL_NUMBER uses `low`; FILL_RANDOM includes both ends */
    double from, to;      /* random floats are drawn between these, then clamped to `low` and `high` */
    size_t start, stride; /* FILL_IOTA gives element i the number start + i * stride */
} FillRule;

struct Fill {
    FillKind kind;
    Draft *draft;
    const Buffer *buffer;
    char *location;
    gboolean is_expectation; /* if so, its function may return nil */
    guint64 seed;
    FillRule *rules; /* one for each number of an element */
    int function;
    gboolean is_being_made;
    void *contents;
    guint8 *specified;
    char *recipe;
};

typedef struct {
    int function;
    char *location;
} Verifier;

struct Oracle {
    Draft *draft;
    const Buffer *buffer;
    Fill *values; /* of expect() */
    Expected expected;
    GArray *verifiers; /* Verifier; NULL for expect() */
};

/* Reads the fill at `index` into `*owner`. `purpose` tells the random
 * numbers of a buffer's fills apart; "expect" makes it an expectation. */
void fill_read(lua_State *L, int index, const Buffer *buffer, const char *purpose, Fill **owner);
void fill_free(Fill *fill);
/* Stores the Lua value on top of the stack as element `i`, or raises an error. */
void fill_store(lua_State *L, Fill *fill, size_t i);
/* Lets `count` numbers from `first` have any value. It fails if there is no memory. */
gboolean fill_leave_open(Fill *fill, size_t first, size_t count, GError **error);
/* Allocates the fill's contents, and fails if there is no memory. */
gboolean fill_allocate(Fill *fill, GError **error);
/* Returns the seed of a buffer's random numbers for one purpose. */
guint64 fill_seed(const Draft *draft, const Buffer *buffer, const char *purpose);
void oracle_free(Oracle *oracle);
