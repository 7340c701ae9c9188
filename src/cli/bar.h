/* The progress bar, which is drawn on standard error only where that is a terminal. */
#pragma once

#include <glib.h>

#include "support/progress.h"

Progress bar_progress(void);
/* Takes it off the screen, where it is on. */
void bar_erase(void);
/* Prints a line in its place, terminal or not. The arguments may be users' text. */
void bar_say(const char *format, ...) G_GNUC_PRINTF(1, 2);
