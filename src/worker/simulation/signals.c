#include "worker/simulation/signals.h"

#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "protocol/beacon.h"

enum { LOWEST_MENDED = 1 << 30 };

static void run_out_of_time(G_GNUC_UNUSED int signal_number) {
    beacon()->ran_out_of_time = TRUE;
    _exit(1);
}

/* For a lane that a shuffle leaves open, Oclgrind 21.10 reads whether it is set from 4 GiB past its own
 * records. Any float3 has such a lane. Zeros there let it go on; all other faults end the process as usual.
 */
static void mend_stray_read(int signal_number, siginfo_t *info, G_GNUC_UNUSED void *context) {
    static _Thread_local void *last;
    char *page = (char *)info->si_addr - (uintptr_t)info->si_addr % (uintptr_t)getpagesize();
    size_t size = (size_t)getpagesize();
    gboolean is_mended =
        page != last && (uintptr_t)page >= LOWEST_MENDED &&
        (info->si_code == SEGV_ACCERR
             ? mprotect(page, size, PROT_READ) == 0
             : mmap(page, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == page);
    last = page;
    if (!is_mended)
        sigaction(signal_number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}

static void set_timer(double seconds) {
    struct timeval limit = {(time_t)seconds, (suseconds_t)((seconds - (double)(time_t)seconds) * 1e6)};
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = limit}, NULL);
}

void signals_begin_launch(double seconds) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = mend_stray_read, .sa_flags = SA_SIGINFO}, NULL);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = run_out_of_time}, NULL);
    set_timer(seconds);
}

void signals_end_launch(void) {
    set_timer(0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}
