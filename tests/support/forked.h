/* Parts of a test that need a process of their own: to race, to be killed or to be limited. */
#pragma once

#include <sys/types.h>

/* Runs `body` in a forked process, which exits with 0 when that returns. Once a test program has used
 * GSubprocess, its forks cannot: GLib's thread that waits for children is missing in them. */
pid_t forked_start(void (*body)(const char *argument), const char *argument);
/* Waits for the process and asserts that it exited with 0. */
void forked_finish(pid_t process);
