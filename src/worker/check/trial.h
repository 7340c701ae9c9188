/* Runs a case on padded buffers, as often as the detectors ask and under their conditions. It notes accesses
 * out of bounds and changed inputs on the way. */
#pragma once

#include "protocol/beacon.h"
#include "worker/check/blame.h"
#include "worker/check/pattern.h"
#include "worker/subject.h"

typedef struct {
    Palette palette;
    /* One buffer's poison, or its canaries, can be taken from another palette. */
    const Buffer *odd_poison, *odd_canary;
    Palette odd_palette;
    size_t tight_alignment; /* see Arrangement */
    gboolean unoptimised, reversed;
    gboolean parts_all;    /* even slices that share elements are set apart: see apart.h */
    const Buffer *widened; /* an image that gets one more column */
    Stage stage;
    void *const
        *contents; /* unless NULL, by position: what a buffer starts with in place of its fill or poison */
} Conditions;

typedef struct Trial Trial;

/* The subject and the check must outlive the trial. */
Trial *trial_new(const Subject *subject, Check *check, GError **error);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

/* Each run has the wrapping that the subject has by then. */
gboolean trial_run(Trial *trial, const Conditions *conditions, GError **error);
gboolean trial_ran_wrapped(const Trial *trial);

/* A run in parts, which judges nothing at its end: the start, then each step in order. */
gboolean trial_start(Trial *trial, const Conditions *conditions, GError **error);
gboolean trial_step(Trial *trial, guint position, GError **error);
/* A buffer's contents between two steps, valid until the next. */
const void *trial_peek(Trial *trial, const Buffer *buffer, GError **error);

/* Ends such a run as trial_run() would. */
gboolean trial_finish(Trial *trial, GError **error);

/* The contents after the last run, valid until the next; NULL for scratch of which nothing is promised. */
const void *trial_result(const Trial *trial, const Buffer *buffer);
/* The same for any buffer. */
const void *trial_read(Trial *trial, const Buffer *buffer, GError **error);
/* Clears in the mask `*wanted`, which is made where it is NULL, the elements that are all padding. */
void trial_leave_out_padding(const Trial *trial, const Buffer *buffer, guint8 **wanted);

/* The calls of the program as the suite gives it, one for each step. */
const GPtrArray *trial_calls(const Trial *trial);
gboolean trial_has_guards(const Trial *trial);
/* How long the last run's launches took. */
double trial_seconds(const Trial *trial);
/* The same by the device's clock; NAN where that has failed. */
double trial_device_ns(const Trial *trial);

/* Whether the last run left a buffer's bounds or changed an input. Of a reversed and optimised run, which may
 * be miscompiled, nothing more than this is noted. */
gboolean trial_went_astray(const Trial *trial);
gboolean trial_saw_breach(const Trial *trial);
/* Adds the accesses out of bounds that all runs so far have shown to the check. */
void trial_blame_breaches(const Trial *trial);
