/* The shell command that repeats a fault. */
#pragma once

#include "cli/options.h"

/* Gives one to each check of the run that has a fault or failed. */
void repeat_attach(Run *run, const Options *options, const Request *request);
