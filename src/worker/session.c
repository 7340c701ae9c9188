#include "worker/session.h"

#include "protocol/beacon.h"
#include "protocol/socket.h"
#include "suite/pins.h"
#include "support/stash.h"
#include "worker/opencl/discover.h"
#include "worker/opencl/utility_kernels.h"

Session *session_new(const Greeting *greeting, GError **error) {
    g_autoptr(Session) session = g_new(Session, 1);
    *session = (Session){*greeting, .setup = &session->greeting.setup};
    stash_open(session->setup->stash);
    pins_open(session->setup->stash);
    return beacon_attach(PROTOCOL_BEACON, session->setup->timeout_s, error) ? g_steal_pointer(&session)
                                                                            : NULL;
}

static void forget_case(Session *session) {
    g_clear_pointer(&session->sampler, sampler_free);
    g_clear_pointer(&session->feeder, feeder_free);
    g_clear_pointer(&session->simulation, simulation_free);
    for (Side side = 0; side < SIDE_COUNT; side++)
        g_clear_pointer(&session->plans[side], plan_free);
}

void session_free(Session *session) {
    forget_case(session);
    memory_free(session->ballast);
    g_clear_pointer(&session->device, device_close);
    for (Side side = 0; side < SIDE_COUNT; side++)
        g_clear_pointer(&session->suites[side], suite_free);
    message_clear(GREETING_FIELDS, &session->greeting);
    g_free(session);
}

Device *session_device(Session *session, GError **error) {
    if (session->device)
        return session->device;
    beacon_begin(ACTIVITY_OTHER, "opening the device");
    g_autoptr(GPtrArray) devices = discover_devices(error);
    Side side = session->greeting.side;
    cl_device_id id = devices ? discover_select(devices, session->setup->sides[side].device, error) : NULL;
    /* Binaries from one runtime are of no use to another. */
    session->device =
        id ? device_open(id, SIDE_NAMES[session->setup->is_split ? side : SIDE_HEAD], error) : NULL;
    beacon_end();
    return session->device;
}

char *session_digest(const Session *session) {
    GString *digests = g_string_new(NULL);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        g_autofree char *digest = session->suites[side] ? suite_digest(session->suites[side]) : NULL;
        g_string_append(digests, digest ? digest : "");
    }
    return g_string_free(digests, FALSE);
}

static void turn_to(Session *session, const char *name) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (session->plans[side] && !g_str_equal(session->plans[side]->name, name))
            forget_case(session);
}

static Suite *suite_of(Session *session, Side side, GError **error) {
    if (!session->suites[side])
        session->suites[side] = suite_load_with(&session->setup->sides[side].source,
                                                (SuiteSettings){.axes = session->setup->axes}, error);
    return session->suites[side];
}

/* The head's inputs follow the base's, where that has the case, whatever they are called. */
static Plan *plan_of(Session *session, const char *name, Side side, GError **error) {
    if (session->plans[side] || !suite_of(session, side, error))
        return session->plans[side];
    gboolean follows_base =
        side == SIDE_HEAD && !session->setup->same_suite && session->setup->sides[SIDE_BASE].source.root;
    const Plan *base = follows_base ? plan_of(session, name, SIDE_BASE, NULL) : NULL;
    return session->plans[side] = suite_plan_like(session->suites[side], name, base, error);
}

gboolean session_subject(Session *session, const char *name, Side side, Subject *subject, GError **error) {
    turn_to(session, name);
    if (!session_device(session, error) || !plan_of(session, name, side, error))
        return FALSE;
    *subject = (Subject){session->device,
                         side,
                         session->plans[side],
                         session->plans[side],
                         session->setup->sides[side].options,
                         NULL};
    return TRUE;
}

Sampler *session_sampler(Session *session, const char *name, const gboolean sides[SIDE_COUNT], Side first,
                         GError **error) {
    turn_to(session, name);
    if (session->sampler || !session_device(session, error))
        return session->sampler;
    if (session->setup->evict && !session->ballast &&
        !(session->ballast = ballast_new(session->device, error)))
        return NULL;
    SamplerSetup setup = {
        .first = first, .same_suite = session->setup->same_suite, .ballast = session->ballast};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        setup.subjects[side].device = session->device;
        if (sides[side] && !session_subject(session, name, side, &setup.subjects[side], error))
            return NULL;
    }
    return session->sampler = sampler_new(&setup, error);
}
