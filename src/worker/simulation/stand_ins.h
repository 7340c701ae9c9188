/* Functions that take the place of OpenCL C's own in the simulator. They give an excerpt's work-items the ids
 * that they have in the whole launch, and watch what Oclgrind does not. */
#pragma once

#include "protocol/excerpt.h"

/* The source to put after a program's own; the caller frees it. */
char *stand_ins_source(Scope scope);

/* The table that the stand-ins read and write. Each field is a ulong to them. */
enum { MOST_PIECES = 600 };
typedef struct {
    guint64 saw_fence;
    guint64 dimensions, global_size[3], local_size[3], groups[3], offset[3];
    struct {
        guint64 group[3], first_local_id[3], first_global_id[3];
    } pieces[MOST_PIECES];
} IdTable;

/* Fills the table, and returns the launch that runs just the excerpt. That borrows the arguments. */
Launch stand_ins_arrange(const Launch *launch, const Excerpt *excerpt, IdTable *table);
