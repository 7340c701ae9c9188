#include "worker/check/guard.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "protocol/beacon.h"
#include "worker/check/pattern.h"

/* Any 32-bit index into 16-byte elements lands in a zone. A limit on address space can make it narrower. */
#define WIDEST_ZONE ((size_t)1 << 36)
#define ADDRESS_SPACE ((size_t)1 << 47)
enum { HUGE_PAGE_SIZE = 2 << 20, WAIT_US = 500, MAX_WAITS = 200 };

static GSList *guards;
static struct sigaction previous_action;
static GMutex hits_lock, chunks_lock;

static void *reserve(void *at, size_t size) {
    return mmap(at, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED : 0), -1,
                0);
}

/* All zones together take at most an eighth of the address space, since the driver needs the rest. */
static size_t widest_zone(guint buffer_count) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    size_t share = MIN(limit.rlim_cur, ADDRESS_SPACE) / 8 / 2 / buffer_count;
    size_t zone = WIDEST_ZONE;
    while (zone > share)
        zone /= 2;
    return zone;
}

Guard *guard_new(const Buffer *buffer, guint buffer_count) {
    size_t page = (size_t)getpagesize();
    size_t size = (MAX(buffer_size(buffer), 1) + page - 1) / page * page;
    for (size_t zone = widest_zone(buffer_count); zone >= GUARD_CHUNK_SIZE; zone /= 16) {
        char *region = reserve(NULL, size + 2 * zone);
        if (region == MAP_FAILED)
            continue;
        if (mprotect(region + zone, size, PROT_READ | PROT_WRITE) != 0) {
            munmap(region, size + 2 * zone);
            return NULL;
        }
        if (size >= HUGE_PAGE_SIZE)
            madvise(region + zone, size, MADV_HUGEPAGE);
        Guard *guard = g_new0(Guard, 1);
        guard->buffer = buffer;
        guard->pages = guard->data = region + zone;
        guard->size = size;
        guard->zone_size = zone;
        guards = g_slist_prepend(guards, guard);
        return guard;
    }
    return NULL;
}

void guard_free(Guard *guard) {
    guards = g_slist_remove(guards, guard);
    munmap(guard->pages - guard->zone_size, guard->size + 2 * guard->zone_size);
    g_free(guard);
}

void guard_reset(Guard *guard) {
    for (guint i = 0; i < guard->chunk_count; i++)
        reserve(guard->chunks[i], GUARD_CHUNK_SIZE);
    guard->chunk_count = 0;
    guard->first_hit = NULL;
}

/* The start of the chunk that holds `address`; NULL where that is in neither zone. */
static char *chunk_at(const Guard *guard, const char *address) {
    char *zones[] = {guard->pages - guard->zone_size, guard->pages + guard->size};
    for (size_t i = 0; i < G_N_ELEMENTS(zones); i++) {
        size_t offset = (guintptr)address - (guintptr)zones[i];
        if (offset < guard->zone_size)
            return zones[i] + offset / GUARD_CHUNK_SIZE * GUARD_CHUNK_SIZE;
    }
    return NULL;
}

gint64 guard_first_index(const Guard *guard) {
    return guard->first_element + element_at_byte(guard->buffer, guard->first_hit - guard->data);
}

/* A kernel that runs through chunk after chunk would use up the machine's memory. */
static void give_up(const Guard *guard) {
    beacon()->overrun_index = guard_first_index(guard);
    g_strlcpy(beacon()->overrun_buffer, guard->buffer->name, sizeof beacon()->overrun_buffer);
    _exit(1);
}

/* The chunk is filled elsewhere and moved into place, or another thread could see it half made. */
static void open_chunk(Guard *guard, char *chunk) {
    for (guint i = 0; i < guard->chunk_count; i++)
        if (guard->chunks[i] == chunk)
            return;
    void *fresh = mmap(NULL, GUARD_CHUNK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (guard->chunk_count == GUARD_MAX_CHUNKS || fresh == MAP_FAILED)
        give_up(guard);
    pattern_fill(fresh, GUARD_CHUNK_SIZE, guard->canary);
    if (mremap(fresh, GUARD_CHUNK_SIZE, GUARD_CHUNK_SIZE, MREMAP_MAYMOVE | MREMAP_FIXED, chunk) == MAP_FAILED)
        give_up(guard);
    guard->chunks[guard->chunk_count++] = chunk;
}

static guint count_running_threads(void) {
    g_autoptr(GDir) threads = g_dir_open("/proc/self/task", 0, NULL);
    guint count = 0;
    for (const char *name = NULL; threads && (name = g_dir_read_name(threads));) {
        g_autofree char *path = g_build_filename("/proc/self/task", name, "stat", NULL);
        g_autofree char *stat = NULL;
        count += g_file_get_contents(path, &stat, NULL, NULL) && strstr(stat, ") R ");
    }
    return count;
}

/* Once a chunk is open, lower addresses in it no longer trap. So every other thread gets to run into the zone
 * or to finish, and the first index is the same in every run. */
static void await_other_threads(void) {
    for (guint waits = 0; waits < MAX_WAITS && count_running_threads() > 1; waits++)
        g_usleep(WAIT_US);
}

/* Locks and allocation are safe here: the signal comes from a kernel's own instruction, not from within them.
 */
static void note_hit(Guard *guard, char *address, char *chunk) {
    g_mutex_lock(&hits_lock);
    if (!guard->first_hit || address < guard->first_hit)
        guard->first_hit = address;
    g_mutex_unlock(&hits_lock);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&chunks_lock);
    if (guard->chunk_count == 0)
        await_other_threads();
    open_chunk(guard, chunk);
}

static void on_trap(G_GNUC_UNUSED int number, siginfo_t *info, G_GNUC_UNUSED void *context) {
    for (GSList *item = guards; item; item = item->next) {
        char *chunk = chunk_at(item->data, info->si_addr);
        if (chunk) {
            note_hit(item->data, info->si_addr, chunk);
            return;
        }
    }
    /* Not ours: the instruction runs again, and fails as it would have. */
    guards_disarm();
}

void guards_arm(void) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO},
              &previous_action);
}

void guards_disarm(void) {
    sigaction(SIGSEGV, &previous_action, NULL);
}
