/* What checking found for one case on one side. */
#pragma once

#include "model/fault_kind.h"
#include "model/reason.h"
#include "model/side.h"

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
    gint64 index;   /* the first element; negative before the buffer's start */
    gint64 count;   /* of elements; 0 where unknown */
    Reason *reason; /* how it showed */
} Fault;

typedef struct {
    char *name;
    Side side;
    CheckStatus status;
    Reason *reason;     /* why it was skipped, is known or missed its expected fault; else NULL */
    char *repeat;       /* the shell command that repeats it; NULL where it has no fault */
    GPtrArray *faults;  /* Fault */
    GPtrArray *not_run; /* Reason: one for each detector that could not run */
    GPtrArray *notes;   /* Reason: doubts, and what else is worth telling; each list is one note */
} Check;

/* A new check that has passed. */
Check *check_new(const char *name, Side side);
void check_free(Check *check);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Check, check_free)
/* The same findings for another side. The caller owns the copy. */
Check *check_copy(const Check *check, Side side);

/* Adds an open fault, which belongs to the check, and fails the check. `buffer` may be NULL. Like the
 * functions below, it takes the reason. */
Fault *check_add_fault(Check *check, FaultKind kind, const char *buffer, Reason *reason);
/* The first fault of that kind in that buffer, or NULL. */
const Fault *check_find_fault(const Check *check, FaultKind kind, const char *buffer);

gboolean check_has_kind(const Check *check, FaultKind kind);
/* How many of its faults showed in that way. */
guint check_count_faults(const Check *check, ReasonKind shown_by);
/* FALSE where the case was skipped, or could not be built or launched. */
gboolean check_has_run(const Check *check);
/* `check` may be NULL. */
static inline gboolean check_is(const Check *check, CheckStatus status) {
    return check && check->status == status;
}

/* Sets the status. The reason may be NULL. */
void check_conclude(Check *check, CheckStatus status, Reason *reason);
/* Notes a detector that could not run, unless the check has that note. */
void check_not_run(Check *check, Reason *reason);

/* Whether a detector did not run for that reason. */
gboolean check_lacks(const Check *check, ReasonKind why);

/* The same as check_not_run() for `notes`. */
void check_note(Check *check, Reason *note);
const Reason *check_find_note(const Check *check, ReasonKind kind);
/* A new note of that kind, which names the fault and goes on with how it showed. */
Reason *fault_explaining(ReasonKind kind, const Fault *fault);
/* Whether a fault of the base has more elements on the head. */
gboolean fault_has_grown(const Check *base, const Fault *before, const Fault *now);

typedef enum {
    CHANGE_NONE,
    CHANGE_NEWLY_FAILS, /* the head has an open fault, by kind and buffer, that the base has not, or has less
                           of */
    CHANGE_NEWLY_SKIPPED, /* the head skips a case that the base ran */
    CHANGE_FIXED,
    CHANGE_STILL_FAILS,
} CheckChange;

/* Either may be NULL, where that side lacks the case. */
CheckChange check_change(const Check *base, const Check *head);

/* The head's first open fault that the base, which may be NULL, has not or has less of; else NULL. */
const Fault *check_new_fault(const Check *base, const Check *head);

/* An entry of `checks` in the JSON format, without the words that a report adds; a new reference. */
json_t *check_to_json(const Check *check);
/* The reverse, for untrusted input too. Words stand in for missing reasons. The caller owns the check. */
Check *check_from_json(const json_t *json, GError **error);
