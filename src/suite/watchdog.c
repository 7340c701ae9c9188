#include "suite/watchdog.h"

#include <errno.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "suite/limits.h"
#include "support/error.h"

enum { TICKS_PER_SECOND = 4, GRACE_TICKS = 2 * TICKS_PER_SECOND };

volatile sig_atomic_t watchdog_progress;

static volatile struct {
    lua_State *state;
    lua_Hook hook;
    const char *location;
    int seconds, passed_limit;
    int ticks, stalled_ticks, late_ticks;
} watch;
static timer_t timer;

/* Hooks do not run inside a library call, such as a pattern match that backtracks for ever, and nothing can
 * safely leave one. Ending the process is then the only alternative to hanging. */
static void give_up(void) {
    static const char REASON[] = ": the suite passed its time limit inside one call of a Lua library; "
                                 "simplify the pattern or shorten the data\n";
    struct iovec parts[] = {{(void *)watch.location, strlen(watch.location)},
                            {(void *)REASON, sizeof REASON - 1}};
    G_GNUC_UNUSED ssize_t written = writev(STDERR_FILENO, parts, G_N_ELEMENTS(parts));
    _exit(2);
}

static void on_tick(G_GNUC_UNUSED int number) {
    if (!watch.state)
        return;
    if (watch.passed_limit) {
        if (++watch.late_ticks > GRACE_TICKS)
            give_up();
        return;
    }
    watch.stalled_ticks = watchdog_progress ? 0 : watch.stalled_ticks + 1;
    watchdog_progress = 0;
    if (watch.stalled_ticks >= watch.seconds * TICKS_PER_SECOND)
        watch.passed_limit = watch.seconds;
    else if (++watch.ticks >= LIMIT_LOOP_SECONDS * TICKS_PER_SECOND)
        watch.passed_limit = LIMIT_LOOP_SECONDS;
    if (watch.passed_limit)
        lua_sethook(watch.state, watch.hook, LUA_MASKCOUNT, 1);
}

gboolean watchdog_start(lua_State *L, lua_Hook hook, int seconds, const char *location, GError **error) {
    struct sigaction action = {.sa_handler = on_tick, .sa_flags = SA_RESTART};
    sigaction(SIGRTMIN, &action, NULL);
    /* lua_sethook() is safe in a handler only on the thread that runs Lua, and drivers start others. */
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMIN};
    event._sigev_un._tid = gettid();
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0)
        return fail(error, "cannot make the timer that limits a suite's time: %s; raise `ulimit -i`",
                    g_strerror(errno));
    watch.hook = hook;
    watch.location = location;
    watch.seconds = seconds;
    watch.passed_limit = watch.ticks = watch.stalled_ticks = watch.late_ticks = 0;
    watch.state = L;
    struct timespec tick = {.tv_nsec = 1000000000 / TICKS_PER_SECOND};
    timer_settime(timer, 0, &(struct itimerspec){tick, tick}, NULL);
    return TRUE;
}

void watchdog_stop(void) {
    lua_State *L = watch.state;
    watch.state = NULL;
    timer_delete(timer);
    lua_sethook(L, NULL, 0, 0);
}

int watchdog_passed_limit(void) {
    return watch.passed_limit;
}
