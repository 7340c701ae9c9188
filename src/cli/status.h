/* The exit status that a run deserves. */
#pragma once

#include "cli/command.h"

/* EXIT_TROUBLE, with the error, where no case could run. */
ExitStatus status_of(const Run *run, FailOn fail_on, GError **error);
