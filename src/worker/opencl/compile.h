/* Has the runtime make an executable of a program's source, linked sources or SPIR-V module. */
#pragma once

#include "worker/opencl/build.h"

/* Returns all the options of a build: the program's, those that we always need, and `added`. The caller frees
 * them. */
char *compile_options(const Program *program, const char *added);

/* Uses the variant's prelude and appendix. It fails as build_program() does. The caller releases the result.
 */
cl_program compile_program(Device *device, const Program *program, const Variant *variant, const char *added,
                           GError **error);
