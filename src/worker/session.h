/* What a worker keeps between requests. The device and the suites are opened when first needed. */
#pragma once

#include "suite/suite.h"
#include "worker/subject.h"
#include "worker/timing/sampler.h"

typedef struct {
    json_t *setup; /* the first message */
    Device *device;
    Suite *suites[SIDE_COUNT];
    Plan *plans[SIDE_COUNT]; /* of the last case that was asked for */
    Sampler *sampler;        /* of that case */
    Memory *ballast;
} Session;

/* Takes the reference. */
Session *session_new(json_t *setup, GError **error);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

Device *session_device(Session *session, GError **error);
/* The side's extra build options, or NULL. */
const char *session_options(const Session *session, Side side);

/* Of the files that the suites have read so far; the caller frees it. */
char *session_digest(const Session *session);

/* Forgets the last case unless it has this name. */
void session_turn_to(Session *session, const char *name);
/* That side of the named case. It is valid until the session turns to another. */
gboolean session_subject(Session *session, const char *name, Side side, Subject *subject, GError **error);
