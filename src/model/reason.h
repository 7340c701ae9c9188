/* Why a row, a check or a fault is as it is, as data: a kind and its facts. Code branches on the kind, and
 * only report/wording.c turns a reason into words. The names are stored, so they never change. */
#pragma once

#include "support/json.h"

/* clang-format off */
#define REASON_KINDS(KIND) \
    KIND(TEXT, "text") /* all that is known is the fact `text` */ \
    /* Notes on a row. */ \
    KIND(WORKLOAD_CHANGED, "workload-changed") \
    KIND(TOO_SMALL, "too-small") \
    KIND(BY_MEANS, "by-means") \
    KIND(COARSE_TIMER, "coarse-timer") \
    KIND(NO_TIMESTAMPS, "no-timestamps") \
    KIND(UNSAFE_TO_TIME, "unsafe-to-time") \
    KIND(LAUNCHES, "launches") \
    KIND(LAUNCHES_CHANGED, "launches-changed") \
    KIND(NOT_AWAITED, "not-awaited") \
    KIND(NO_LAUNCH, "no-launch") \
    KIND(WARM_UP_ONLY, "warm-up-only") \
    KIND(TOO_MANY_KERNELS, "too-many-kernels") \
    KIND(OWN_DEVICE, "own-device") \
    KIND(NOTHING_TO_LOAD, "nothing-to-load") \
    KIND(PARTLY_LOADED, "partly-loaded") \
    KIND(NOT_LOADED, "not-loaded") \
    KIND(PHASE_MOVED, "phase-moved") \
    KIND(RESULTS_CHANGED, "results-changed") \
    KIND(UNPROVED_GAIN, "unproved-gain") \
    KIND(UNDECIDED, "undecided") \
    KIND(BY_BASE_SUITE, "by-base-suite") \
    KIND(TIMES_INCOMPLETE, "times-incomplete") \
    /* Notes on a check. */ \
    KIND(DRIFT, "drift") \
    KIND(KEEPS_STATE, "keeps-state") \
    KIND(TIME_FOLLOWS_LEFTOVERS, "time-follows-leftovers") \
    KIND(NEW_LEFTOVERS, "new-leftovers") \
    KIND(OTHER_RESULTS, "other-results") \
    KIND(RESULTS_VARY, "results-vary") \
    KIND(NOT_FINITE, "not-finite") \
    KIND(OTHER_INPUTS, "other-inputs") \
    KIND(OTHER_BUFFER, "other-buffer") \
    KIND(TIMES_LESS, "times-less") \
    KIND(OTHER_COMMAND, "other-command") \
    KIND(BASE_DID_NOT_RUN, "base-did-not-run") \
    KIND(FAILS_EITHER_WAY, "fails-either-way") \
    KIND(NEWLY_EXCUSED, "newly-excused") \
    KIND(FAILS_BASE_SUITE, "fails-base-suite") \
    KIND(NO_LONGER_FITS, "no-longer-fits") \
    KIND(NO_LONGER_SIMULATED, "no-longer-simulated") \
    /* Notes on a table. */ \
    KIND(SHARDS_MISSING, "shards-missing") \
    KIND(NOTHING_RAN, "nothing-ran") \
    /* Why a check has its status. */ \
    KIND(UNFIT, "unfit") \
    KIND(NO_HOST_MEMORY, "no-host-memory") \
    KIND(NO_OPENCL, "no-opencl") \
    KIND(EXCUSED, "excused") \
    KIND(CONTROL_MISSED, "control-missed") \
    KIND(CONTROL_NEEDS_DEEP, "control-needs-deep") \
    KIND(CONTROL_UNSIMULATED, "control-unsimulated") \
    /* Detectors that did not run. */ \
    KIND(NO_GUARD_PAGES, "no-guard-pages") \
    KIND(GUARD_NOT_TIGHT, "guard-not-tight") \
    KIND(NO_EXPECTATION, "no-expectation") \
    KIND(ORDER_UNCONFIRMED, "order-unconfirmed") \
    KIND(ORDER_UNSTEADY, "order-unsteady") \
    KIND(ORDER_MAY_VARY, "order-may-vary") \
    KIND(ORDER_RENAMED, "order-renamed") \
    KIND(IMAGES_NO_SOURCE, "images-no-source") \
    KIND(IMAGES_UNBUILT, "images-unbuilt") \
    KIND(IMAGES_NO_LOG, "images-no-log") \
    KIND(SLICES_SHARED, "slices-shared") \
    KIND(LAYOUT_HIDDEN, "layout-hidden") \
    KIND(ORDER_UNBUILT, "order-unbuilt") \
    KIND(ORDER_NO_SOURCE, "order-no-source") \
    KIND(UNOPTIMISED_NO_SOURCE, "unoptimised-no-source") \
    KIND(SIMULATOR_NO_SOURCE, "simulator-no-source") \
    KIND(SIMULATOR_FAILED, "simulator-failed") \
    KIND(SIMULATOR_NO_VALUES, "simulator-no-values") \
    KIND(SIMULATOR_MISSING, "simulator-missing") \
    KIND(SIMULATOR_CUT_SHORT, "simulator-cut-short") \
    KIND(SIMULATOR_OTHER_BRANCHES, "simulator-other-branches") \
    KIND(SIMULATOR_TOO_LARGE, "simulator-too-large") \
    KIND(SIMULATOR_NO_FENCES, "simulator-no-fences") \
    KIND(SIMULATOR_NO_PROGRAMS, "simulator-no-programs") \
    /* How a fault showed. */ \
    KIND(ERROR, "error") \
    KIND(ERROR_WHILE_TIMED, "error-while-timed") \
    KIND(STRAY_WRITE, "stray-write") \
    KIND(STRAY_READ, "stray-read") \
    KIND(OUTSIDE_IMAGE, "outside-image") \
    KIND(WRONG_IMAGE_FUNCTION, "wrong-image-function") \
    KIND(RUNAWAY, "runaway") \
    KIND(UNWRITTEN, "unwritten") \
    KIND(UNEXPECTED, "unexpected") \
    KIND(UNLIKE_BASE, "unlike-base") \
    KIND(REJECTED, "rejected") \
    KIND(INPUT_CHANGED, "input-changed") \
    KIND(FOLLOWS_POISON, "follows-poison") \
    KIND(FOLLOWS_CANARIES, "follows-canaries") \
    KIND(FOLLOWS_CHANCE, "follows-chance") \
    KIND(FOLLOWS_ORDER, "follows-order") \
    KIND(HANGS_IN_REVERSE, "hangs-in-reverse") \
    KIND(LOCAL_MEMORY_SHORT, "local-memory-short") \
    KIND(SIMULATED_ACCESS, "simulated-access") \
    KIND(SIMULATED_WILD, "simulated-wild") \
    KIND(FOLLOWS_VARIABLES, "follows-variables") \
    KIND(SIMULATED_INDEX, "simulated-index") \
    KIND(SIMULATED_RACE, "simulated-race") \
    KIND(SIMULATED_DIVERGENCE, "simulated-divergence") \
    KIND(SIMULATED_UNSET, "simulated-unset") \
    KIND(MISALIGNED, "misaligned") \
    KIND(WIDE_OPERAND, "wide-operand") \
    KIND(UNWAITED_COPY, "unwaited-copy") \
    KIND(INVALID_EVENT, "invalid-event") \
    KIND(FOLLOWS_LEFTOVERS, "follows-leftovers") \
    KIND(UNLIKE_CHECKED, "unlike-checked") \
    KIND(GROWN, "grown")

#define LIKELY_CAUSES(KIND) \
    KIND(NONE, "none") \
    KIND(BELOW_ZERO, "below-zero") \
    KIND(UNSIGNED_WRAP, "unsigned-wrap") \
    KIND(NO_MASK, "no-mask") \
    KIND(WRONG_INDEX, "wrong-index") \
    KIND(SHORT_RANGE, "short-range") \
    KIND(SKIPPING_INDEX, "skipping-index") \
    KIND(UNUSED_BUFFER, "unused-buffer") \
    KIND(ROUNDING, "rounding") \
    KIND(NO_ADDRESSING, "no-addressing") \
    KIND(WRONG_EDGE, "wrong-edge") \
    KIND(WRONG_FORMULA, "wrong-formula") \
    KIND(WILD_ACCESS, "wild-access") \
    KIND(ENDLESS_LOOP, "endless-loop") \
    KIND(CHANCE, "chance") \
    KIND(SKIPPED_BARRIER, "skipped-barrier") \
    KIND(UNSET_VALUE, "unset-value") \
    KIND(WILD_POINTER, "wild-pointer") \
    KIND(SHORT_ARRAY, "short-array") \
    KIND(VECTOR_OF_THREE, "vector-of-three") \
    KIND(ONE_BUFFER, "one-buffer") \
    KIND(HALF_ATOMIC, "half-atomic") \
    KIND(SHARED_ELEMENT, "shared-element") \
    KIND(NO_LOCAL_BARRIER, "no-local-barrier") \
    KIND(NO_GLOBAL_BARRIER, "no-global-barrier") \
    KIND(MISALIGNED, "misaligned") \
    KIND(WIDE_OPERAND, "wide-operand") \
    KIND(NO_WAIT, "no-wait") \
    KIND(FAULT_ABOVE, "fault-above")
/* clang-format on */

#define AS_REASON(id, name) REASON_##id,
#define AS_LIKELY(id, name) LIKELY_##id,
typedef enum { REASON_KINDS(AS_REASON) REASON_KIND_COUNT } ReasonKind;
typedef enum { LIKELY_CAUSES(AS_LIKELY) LIKELY_COUNT } LikelyCause;

/* Reasons form lists, and NULL is the empty one. A list owns its items. */
typedef struct Reason {
    ReasonKind kind;
    LikelyCause cause; /* of a fault, where its kind leaves a choice */
    json_t *facts;     /* an object of texts and numbers */
    struct Reason *next;
} Reason;

Reason *reason_new(ReasonKind kind);
/* Each sets a fact, unless it is NULL or not finite, and returns the reason. */
Reason *with_text(Reason *reason, const char *fact, const char *text);
Reason *with_number(Reason *reason, const char *fact, double number);
/* A reason whose one fact is `text`; NULL where that is NULL. */
Reason *reason_quoting(ReasonKind kind, const char *text);

void reasons_free(Reason *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reason, reasons_free)
Reason *reasons_copy(const Reason *list);
/* Takes `more`, and puts it at the list's end. */
void reasons_add(Reason **list, Reason *more);
const Reason *reasons_find(const Reason *list, ReasonKind kind);

/* An array of objects with `kind`, perhaps `cause`, and the facts; a new reference. */
json_t *reasons_to_json(const Reason *list);
/* The reverse, for untrusted input too. Where `json` is no such array, or has a kind that we do not know,
 * `text` stands in for it. */
Reason *reasons_from_json(const json_t *json, const char *text);
