/* Finds the journal and its entries. It takes no lock, since a process may die while holding one. */
#include "layer/layer.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST_TEXT = 4096, HASH_SUFFIX = sizeof "~12345678" };

Journal *journal;

static void map_journal(void) {
    const char *path = getenv(JOURNAL_VARIABLE);
    int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0)
        return;
    void *shared = lseek(file, 0, SEEK_END) == sizeof(Journal)
                       ? mmap(NULL, sizeof(Journal), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    close(file);
    if (shared != MAP_FAILED)
        journal = shared;
}

bool record_open(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, map_journal);
    return journal != NULL;
}

int64_t record_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

void record_earliest(_Atomic int64_t *moment, int64_t ns) {
    int64_t known = *moment;
    while ((known == 0 || ns < known) && !atomic_compare_exchange_weak(moment, &known, ns))
        ;
}

/* The key is the FNV-1a hash with its top bit set, since 0 marks a free entry. */
static uint64_t key_of(const char *text) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    return hash | UINT64_C(1) << 63;
}

typedef enum { CLAIM_NEW, CLAIM_FOUND, CLAIM_TAKEN } Claim;

static Claim claim(_Atomic uint64_t *slot, uint64_t key) {
    uint64_t found = *slot;
    if (found == 0 && atomic_compare_exchange_strong(slot, &found, key))
        return CLAIM_NEW;
    return found == key ? CLAIM_FOUND : CLAIM_TAKEN;
}

/* A name that is cut short ends in its hash, since generated names may differ only at the end. */
static void copy_name(char to[JOURNAL_TEXT], const char *name, uint64_t key) {
    if (snprintf(to, JOURNAL_TEXT, "%s", name) >= JOURNAL_TEXT)
        snprintf(to + JOURNAL_TEXT - HASH_SUFFIX, HASH_SUFFIX, "~%08" PRIx32, (uint32_t)key);
}

Tally *record_kernel(cl_kernel kernel, int64_t now_ns) {
    char name[LONGEST_TEXT];
    if (real_calls(kernel)->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL) !=
        CL_SUCCESS)
        return &journal->other_kernels;
    uint64_t key = key_of(name);
    for (uint64_t step = 0; step < JOURNAL_KERNELS; step++) {
        JournalKernel *entry = &journal->kernels[(key + step) % JOURNAL_KERNELS];
        Claim outcome = claim(&entry->key, key);
        if (outcome == CLAIM_NEW) {
            entry->first_ns = now_ns;
            copy_name(entry->name, name, key);
        }
        if (outcome != CLAIM_TAKEN)
            return &entry->tally;
    }
    return &journal->other_kernels;
}

JournalDevice *record_device(cl_device_id device) {
    const cl_icd_dispatch *next = real_calls(device);
    char name[JOURNAL_TEXT] = "";
    char runtime[JOURNAL_TEXT] = "";
    cl_platform_id platform = NULL;
    next->clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    next->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform, NULL);
    next->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof runtime, runtime, NULL);
    uint64_t key = key_of(name) ^ key_of(runtime) >> 1;
    for (JournalDevice *entry = journal->devices; entry < journal->devices + JOURNAL_DEVICES; entry++) {
        Claim outcome = claim(&entry->key, key);
        if (outcome == CLAIM_NEW) {
            memcpy(entry->name, name, sizeof name);
            memcpy(entry->runtime, runtime, sizeof runtime);
            next->clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof entry->driver, entry->driver, NULL);
        }
        if (outcome != CLAIM_TAKEN)
            return entry;
    }
    return NULL;
}
