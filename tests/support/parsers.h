/* Our own parsers, each behind one function from bytes, for libFuzzer and for the test of its corpus. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name; /* and that of its folder in tests/fuzz */
    /* Whether the input was accepted. `text` has a NUL after its `size` bytes. */
    gboolean (*parse)(const char *text, size_t size);
} Parser;

/* It ends with a row that has no name. */
extern const Parser PARSERS[];
