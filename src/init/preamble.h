/* Writes the top of a suite, which all its cases share. */
#pragma once

#include "init/survey.h"

/* Declares `path`, the file's structs and, where it returns TRUE, `settings`. `folder` is the suite's. */
gboolean preamble_add(GString *lua, const char *folder, const KernelFile *file);
