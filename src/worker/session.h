/* What a worker keeps between requests. The device and the suites are opened when first needed. */
#pragma once

#include "protocol/messages.h"
#include "suite/suite.h"
#include "worker/simulation/feeder.h"
#include "worker/simulation/simulate.h"
#include "worker/subject.h"
#include "worker/timing/sampler.h"

typedef struct {
    Greeting greeting;
    const Setup *setup; /* the greeting's */
    Device *device;
    Suite *suites[SIDE_COUNT];
    Plan *plans[SIDE_COUNT]; /* of the last case that was asked for */
    Sampler *sampler;        /* of that case */
    Feeder *feeder;          /* the same */
    Simulation *simulation;  /* the same */
    Memory *ballast;
} Session;

/* Takes what the greeting points to. */
Session *session_new(const Greeting *greeting, GError **error);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

Device *session_device(Session *session, GError **error);
/* Of the files that the suites have read so far; the caller frees it. */
char *session_digest(const Session *session);

/* That side of the named case. It is valid until the session turns to another. */
gboolean session_subject(Session *session, const char *name, Side side, Subject *subject, GError **error);

/* The same for its sampler. The side that is `first` gets its programs and buffers first. */
Sampler *session_sampler(Session *session, const char *name, const gboolean sides[SIDE_COUNT], Side first,
                         GError **error);
