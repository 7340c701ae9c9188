/* The progress bar, which is drawn on standard error only where that is a terminal. */
#pragma once

#include "support/progress.h"

Progress bar_progress(void);
/* Takes it off the screen, where it is on. */
void bar_erase(void);
