/* A small project in a sandbox, whose one kernel's speed is set by an included header. */
#pragma once

#include "support/sandbox.h"

/* Writes bench/spin.lua with the rows spin/1000 and spin/4000, kernels/spin.cl and kernels/work.h, all in
 * `folder`. */
void project_write(Sandbox *box, const char *folder);

/* Edits the header alone. The time is about proportional to `work`, which starts at 50. */
void project_set_work(Sandbox *box, const char *folder, int work);

/* Takes the mask out of the kernel, which then writes out of bounds. */
void project_break(Sandbox *box, const char *folder);

#define assert_verdict(box, row, verdict)                                                                    \
    g_assert_cmpstr(json_get_text(sandbox_row((box), (row)), "verdict"), ==, (verdict))
