/* Which device a series belongs to. */
#pragma once

#include "store/history.h"

/* The part of a device's name that outlasts a change of driver. The caller frees it. */
char *hardware_of(const char *device);

/* Keeps the series of the devices that `spec` names. Part of a stored name needs no device here; an index,
 * cpu or gpu means this machine's. */
gboolean hardware_choose(History *history, const char *spec, double timeout_s, GError **error);
