/* What checking found for one case on one side. */
#pragma once

#include "model/fault_kind.h"
#include "model/side.h"
#include "support/json.h"

typedef enum { STATUS_PASSED, STATUS_FAILED, STATUS_KNOWN, STATUS_SKIPPED } CheckStatus;
extern const char *const CHECK_STATUS_NAMES[];

typedef enum {
    STANDING_OPEN,     /* it fails the case */
    STANDING_EXPECTED, /* the case is a negative control, and passed */
    STANDING_KNOWN,    /* known_fault() excuses it */
} FaultStanding;
extern const char *const FAULT_STANDING_NAMES[];

typedef struct {
    FaultKind kind;
    FaultStanding standing;
    char *buffer; /* NULL where no buffer is concerned */
    gboolean has_index;
    gint64 index;  /* the first element; negative before the buffer's start */
    gint64 count;  /* of elements; 0 where unknown */
    char *message; /* may have several lines, and holds users' text and build logs */
} Fault;

typedef struct {
    char *name;
    Side side;
    CheckStatus status;
    char *reason;       /* why it was skipped, or the known fault's reason; else NULL */
    char *repeat;       /* the shell command that repeats it; NULL where it has no fault */
    GPtrArray *faults;  /* Fault */
    GPtrArray *not_run; /* char *: each detector that could not run, and why */
} Check;

/* In the message of a value that is wrong only by comparison with the base. */
#define FROM_THE_BASE "the base has"

/* A new check that has passed. */
Check *check_new(const char *name, Side side);
void check_free(Check *check);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Check, check_free)

/* Adds an open fault, which belongs to the check, and fails the check. `buffer` may be NULL. */
Fault *check_add_fault(Check *check, FaultKind kind, const char *buffer, const char *message);
/* The first fault of that kind in that buffer, or NULL. */
const Fault *check_find_fault(const Check *check, FaultKind kind, const char *buffer);

gboolean check_has_kind(const Check *check, FaultKind kind);
/* FALSE where the case was skipped, or could not be built or launched. */
gboolean check_has_run(const Check *check);
/* Sets the status, and takes the reason, which may be NULL. */
void check_conclude(Check *check, CheckStatus status, char *reason);
/* Notes a detector that could not run, as "detector: why", unless the check has that note. */
void check_not_run(Check *check, const char *format, ...) G_GNUC_PRINTF(2, 3);

typedef enum {
    CHANGE_NONE,
    CHANGE_NEWLY_FAILS,   /* the head has an open fault, by kind and buffer, that the base has not */
    CHANGE_NEWLY_SKIPPED, /* the head skips a case that the base ran */
    CHANGE_FIXED,
    CHANGE_STILL_FAILS,
} CheckChange;

/* Either may be NULL, where that side lacks the case. */
CheckChange check_change(const Check *base, const Check *head);

/* An entry of `checks` in the JSON format; a new reference. There a fault's message stands alone: it starts
 * with the case's name and ends with the command that repeats it. */
json_t *check_to_json(const Check *check);
/* The reverse, for untrusted input too. The caller owns the check. */
Check *check_from_json(const json_t *json, GError **error);
