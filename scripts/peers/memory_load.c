/* A noisy neighbour: sweeps 256 MiB in bursts of 5 to 100 ms, with pauses as long, until it is killed. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MIB = 1 << 20, SIZE_MIB = 256 };

static long now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static long some_ms(void) {
    return 5 + random() % 96;
}

int main(void) {
    char *volatile memory = malloc((size_t)SIZE_MIB * MIB);
    for (size_t step = 0; memory;) {
        for (long end_ms = now_ms() + some_ms(); now_ms() < end_ms; step++)
            memset(memory + step % SIZE_MIB * MIB, (int)step, MIB);
        nanosleep(&(struct timespec){.tv_nsec = some_ms() * 1000000}, NULL);
    }
    return 1;
}
