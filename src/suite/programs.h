/* Makes each of a suite's programs once. They belong to the collection. */
#pragma once

#include "suite/program.h"

typedef struct Programs Programs;

/* One of the two is set. A part with neither ends a list. */
typedef struct {
    const char *file; /* as the suite wrote it */
    const char *text;
} SourcePart;

typedef struct {
    const char *anchor;   /* absolute: the suite file's place in the side's tree */
    const char *location; /* file:line of the kernel() call */
    const char *il;       /* a SPIR-V file, as the suite wrote it; NULL where there are parts */
    const SourcePart *parts;
    const SourcePart *const *linked; /* the parts of each further source, NULL-terminated; may be NULL */
    gboolean is_linked;              /* it is one of those further sources */
    const char *const *without;      /* definitions to take out of the parts, NULL-terminated; may be NULL */
    const char *const *defines;      /* NAME=VALUE, sorted and NULL-terminated */
    const char *options;
} ProgramRequest;

Programs *programs_new(const char *root);
void programs_free(Programs *programs);
const Program *programs_get(Programs *programs, const ProgramRequest *request, GError **error);
