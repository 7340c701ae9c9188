/* What checking found, sorted into the sections that reports show. All text is raw: formats escape it. */
#pragma once

#include "model/conclusion.h"

/* In the order in which they are shown. */
typedef enum {
    SECTION_NEWLY_FAILS,
    SECTION_NEWLY_SKIPPED,
    SECTION_FAILS, /* of a run with no base */
    SECTION_DOUBTS,
    SECTION_STILL_FAILS,
    SECTION_FIXED,
    SECTION_KNOWN,
    SECTION_SKIPPED,
    SECTION_NOTES,
    SECTION_NOT_RUN,
    SECTION_COUNT
} SectionKind;

typedef enum { TONE_PLAIN, TONE_GOOD, TONE_BAD, TONE_FAINT } Tone;

typedef struct {
    GString *subject;   /* a case's name, or the first few of several with the same detail */
    guint cases;        /* how many it stands for */
    char *detail;       /* the faults or the reason; may have several lines, or be empty */
    const char *repeat; /* the command that repeats it, borrowed from the run; may be NULL */
} Finding;

typedef struct {
    const char *title;
    Tone tone;
    guint cases;
    GPtrArray *findings; /* Finding */
} Section;

typedef struct {
    Section sections[SECTION_COUNT];
    guint statuses[STATUS_SKIPPED + 1]; /* how many of the head's cases have each CheckStatus */
    guint unsimulated;                  /* how many of them Oclgrind should have run, and did not */
} Findings;

/* The caller owns the findings, which must not outlive the run. */
Findings *findings_new(const Run *run, const Conclusion *conclusion);
void findings_free(Findings *findings);

/* "out-of-bounds in y, unwritten in z": the open or known faults that give the status. The caller frees it.
 */
char *findings_name_faults(const Check *check);
