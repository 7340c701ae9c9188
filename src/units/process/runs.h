/* Builds and runs the sides of a program. What goes wrong with it becomes a fault in its check. */
#pragma once

#include "units/kind.h"
#include "units/process/trace.h"

/* Builds each side, and runs it once. That is its check, warms its caches and finds its kernels' rows. */
gboolean programs_check(Job *job, const GPtrArray *units, GError **error);

/* One run of one side. `*trace`, which the caller frees, is NULL where the program failed. */
gboolean program_run_once(const Job *job, Unit *unit, Side side, Trace **trace, GError **error);

/* The name of the kernel's row, which belongs to the unit. The row is added where it is new. */
const char *program_kernel_row(const Job *job, Unit *unit, const JournalKernel *kernel);
