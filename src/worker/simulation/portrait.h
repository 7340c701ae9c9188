/* What the simulator needs to know of a case from the real device. */
#pragma once

#include "worker/subject.h"

/* A prelude that gives the simulator's compiler those of the device's own macros that the programs test, so
 * that both compile the same branches. It is empty where they test none. The caller frees it. */
char *portrait_macros(const Subject *subject);

/* A digest of all that decides what a simulation of the case sees; the caller frees it. NULL where a header
 * that counts may lie outside the programs' digests. */
char *portrait_digest(const Subject *subject);
