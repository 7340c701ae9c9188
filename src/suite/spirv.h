/* Reads from a SPIR-V module the little that the checks need to know. */
#pragma once

#include "model/element.h"

/* Returns a word of OpenCL C for each kind of instruction that the module has, of these: `atomic_`,
 * `sub_group_`, `mem_fence` and `local`. The caller frees the text. It fails unless the bytes are a whole
 * module for OpenCL, since runtimes abort on others. Errors call the file `name`. */
char *spirv_words(GBytes *module, const char *name, GError **error);

typedef struct {
    enum { SPIRV_OTHER, SPIRV_SCALAR, SPIRV_BUFFER, SPIRV_LOCAL } form;
    ElementType type; /* of a scalar. A module does not say which integers have a sign, so all get one */
} SpirvParameter;

/* Describes a kernel's parameter, which not every runtime does. `index` starts at 0. */
SpirvParameter spirv_parameter(GBytes *module, const char *kernel, guint index);
