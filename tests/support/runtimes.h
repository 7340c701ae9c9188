/* The further OpenCL runtimes that scripts/setup-runtimes installs, for what the system's PoCL lacks. */
#pragma once

#include "support/sandbox.h"

/* Returns a sandbox whose only runtime is "intel", "pocl5" or "pocl7", or for "system" the usual ones. Where
 * that is not installed, it skips the test and returns NULL. */
Sandbox *sandbox_on(const char *runtime);

/* Adds a test as PATH/RUNTIME for each of the names, which spaces separate. The test gets the name. */
void add_test_on(const char *runtimes, const char *path, GTestDataFunc test);
