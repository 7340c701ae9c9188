/* The exit status that a run deserves. */
#pragma once

#include "cli/command.h"
#include "model/conclusion.h"

/* EXIT_TROUBLE, with the error, where no case could run. */
ExitStatus status_of(const Run *run, FailOn fail_on, GError **error);

ExitStatus status_for(const Conclusion *found, FailOn fail_on);
