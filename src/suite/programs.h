/* Makes each of a suite's programs once. They belong to the collection. */
#pragma once

#include "suite/program.h"

typedef struct Programs Programs;

typedef struct {
    const char *anchor;   /* absolute: the suite file's place in the side's tree */
    const char *location; /* file:line of the kernel() call */
    const char *file;     /* as the suite wrote it; NULL where `text` is the source */
    const char *text;
    const char *const *defines; /* NAME=VALUE, sorted and NULL-terminated */
    const char *options;
} ProgramRequest;

Programs *programs_new(const char *root);
void programs_free(Programs *programs);
const Program *programs_get(Programs *programs, const ProgramRequest *request, GError **error);
