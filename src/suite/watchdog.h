/* The time limit on Lua. A timer's signal sets the hook, so that Lua runs at full speed until then. It counts
 * the calling thread's processor time, which a busy or suspended machine does not use up. */
#pragma once

#include <glib.h>
#include <lua.h>
#include <signal.h>

/* Set this whenever a function of the suite returns, so that its next call gets the full time. */
extern volatile sig_atomic_t watchdog_progress;

/* Watches one state at a time. Past `seconds` without progress, or the limit on loops, `hook` runs before
 * each instruction. `location` must last until watchdog_stop(). */
gboolean watchdog_start(lua_State *L, lua_Hook hook, int seconds, const char *location, GError **error);
void watchdog_stop(void);
/* Returns the limit, in seconds, that was passed since the last start, or 0. */
int watchdog_passed_limit(void);
