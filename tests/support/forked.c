#include "support/forked.h"

#include <glib.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t forked_start(void (*body)(const char *argument), const char *argument) {
    pid_t process = fork();
    g_assert_cmpint(process, >=, 0);
    if (process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        body(argument);
        _exit(0);
    }
    return process;
}

void forked_finish(pid_t process) {
    int status = -1;
    g_assert_cmpint(waitpid(process, &status, 0), ==, process);
    g_assert_cmpint(status, ==, 0);
}
