/* What is wrong with the bad end of a bisection, and whether another commit has it too. */
#pragma once

#include "history/pairing.h"

typedef struct {
    char *row, *unit;
    gboolean is_present; /* else the rest describes the row that came nearest to being slower */
    gboolean is_fault, is_skip;
    FaultKind kind;
    char *note;
    Figures figures;
    double threshold_pct;
} Symptom;

/* A new fault comes before a slower row, and of several rows the worst is taken. The caller owns it. */
Symptom *symptom_find(Lab *lab, const Survey *good, const Survey *bad, GError **error);
void symptom_free(Symptom *symptom);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symptom, symptom_free)

typedef enum { HEALTH_GOOD, HEALTH_BAD, HEALTH_UNKNOWN } Health;

/* Compares a commit with a good one. */
gboolean symptom_test(const Symptom *symptom, Lab *lab, const Survey *good, const Survey *subject,
                      Health *health, GError **error);

/* The row's outcome in that pair, which the caller owns; its kind tells whether it has figures. */
Outcome *symptom_time(const Symptom *symptom, Lab *lab, const Survey *base, const Survey *head, Rigour rigour,
                      GError **error);
