#include "worker/session.h"

#include "protocol/beacon.h"
#include "protocol/socket.h"
#include "suite/pins.h"
#include "support/stash.h"
#include "worker/opencl/discover.h"

Session *session_new(json_t *setup, GError **error) {
    g_autoptr(Session) session = g_new0(Session, 1);
    session->setup = setup;
    g_autofree char *stash = protocol_to_path(json_object_get(setup, "stash"));
    stash_open(stash);
    pins_open(stash);
    return beacon_attach(PROTOCOL_BEACON, json_get_number(setup, "timeout_s"), error)
               ? g_steal_pointer(&session)
               : NULL;
}

static void forget_case(Session *session) {
    g_clear_pointer(&session->sampler, sampler_free);
    for (Side side = 0; side < SIDE_COUNT; side++)
        g_clear_pointer(&session->plans[side], plan_free);
}

void session_free(Session *session) {
    forget_case(session);
    memory_free(session->ballast);
    g_clear_pointer(&session->device, device_close);
    for (Side side = 0; side < SIDE_COUNT; side++)
        g_clear_pointer(&session->suites[side], suite_free);
    json_decref(session->setup);
    g_free(session);
}

Device *session_device(Session *session, GError **error) {
    if (session->device)
        return session->device;
    beacon_begin("opening the device");
    g_autoptr(GPtrArray) devices = discover_devices(error);
    cl_device_id id =
        devices ? discover_select(devices, json_get_text(session->setup, "device"), error) : NULL;
    session->device = id ? device_open(id, json_get_text(session->setup, "runtime_key"), error) : NULL;
    beacon_end();
    return session->device;
}

static const json_t *side_setup(const Session *session, Side side) {
    return json_array_get(json_object_get(session->setup, "sides"), side);
}

const char *session_options(const Session *session, Side side) {
    return json_get_text(side_setup(session, side), "options");
}

static Suite *load_suite(const json_t *setup, GError **error) {
    g_autofree char *root = protocol_to_path(json_object_get(setup, "root"));
    g_autofree char *suite_root = protocol_to_path(json_object_get(setup, "suite_root"));
    const json_t *list = json_object_get(setup, "paths");
    g_auto(GStrv) paths = g_new0(char *, json_array_size(list) + 1);
    for (size_t i = 0; i < json_array_size(list); i++)
        paths[i] = protocol_to_path(json_array_get(list, i));
    g_auto(GStrv) axes = json_get_strv(setup, "axes");
    return suite_load_with_axes(&(SuiteSource){root, suite_root, (const char *const *)paths},
                                (const char *const *)axes, error);
}

char *session_digest(const Session *session) {
    GString *digests = g_string_new(NULL);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        g_autofree char *digest = session->suites[side] ? suite_digest(session->suites[side]) : NULL;
        g_string_append(digests, digest ? digest : "");
    }
    return g_string_free(digests, FALSE);
}

void session_turn_to(Session *session, const char *name) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (session->plans[side] && !g_str_equal(session->plans[side]->name, name))
            forget_case(session);
}

gboolean session_subject(Session *session, const char *name, Side side, Subject *subject, GError **error) {
    session_turn_to(session, name);
    if (!session_device(session, error))
        return FALSE;
    if (!session->suites[side] && !(session->suites[side] = load_suite(side_setup(session, side), error)))
        return FALSE;
    if (!session->plans[side] && !(session->plans[side] = suite_plan(session->suites[side], name, error)))
        return FALSE;
    *subject = (Subject){session->device, side, session->plans[side], session->plans[side],
                         session_options(session, side)};
    return TRUE;
}
