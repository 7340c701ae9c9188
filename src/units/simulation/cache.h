/* Remembers from run to run the simulations that found nothing, as a compiler's cache remembers its work. It
 * only saves time, so a failure to keep one is no error. */
#pragma once

#include "units/checking/promises.h"

/* `key` is all that decided the simulation, but for the builds of clgauge and Oclgrind. */
void simulation_cache_keep(const char *key, const Check *found, Depth depth);

/* Returns what was kept, which the caller owns, or NULL. */
Check *simulation_cache_find(const char *key, Depth *depth);
