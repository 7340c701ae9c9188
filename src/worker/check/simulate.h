/* Runs a case once, plainly, in a worker that Oclgrind was given to watch. */
#pragma once

#include "worker/subject.h"

/* The plan's buffers are the process's first, so that Oclgrind numbers them by their position, from 1. */
gboolean simulate_case(const Subject *subject, GError **error);
