/* clgauge-worker: answers clgauge's requests until its socket closes. */
#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <sys/resource.h>

#include "protocol/beacon.h"
#include "protocol/socket.h"
#include "support/error.h"
#include "worker/answers.h"

static json_t *next_message(GString *pending) {
    json_t *message = NULL;
    while (!(message = protocol_take(pending)) && protocol_read(PROTOCOL_SOCKET, pending))
        continue;
    return message;
}

static gboolean serve(Session *session, GString *pending) {
    g_autoptr(json_t) request = next_message(pending);
    if (!request)
        return FALSE;
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) reply = ops_answer(session, request, &error);
    beacon_end();
    if (!reply)
        reply = json_pack("{s:o, s:i}", "error", json_from_text(error->message), "code",
                          error->domain == CLGAUGE_ERROR ? error->code : ERROR_GENERAL);
    return protocol_send(PROTOCOL_SOCKET, reply);
}

int main(void) {
    /* A faulty kernel is an everyday event, and a linker that a driver starts must not keep the socket open.
     */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* Freed buffers are kept for the next case, which then takes no page faults to fill its own. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    fcntl(PROTOCOL_SOCKET, F_SETFD, FD_CLOEXEC);
    g_autoptr(GString) pending = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    json_t *setup = next_message(pending);
    g_autoptr(Session) session = setup ? session_new(setup, &error) : NULL;
    if (!session) {
        (void)fprintf(stderr, "%s\n",
                      error ? error->message : "clgauge-worker is started by clgauge, not by hand");
        return 2;
    }
    while (serve(session, pending))
        continue;
    return 0;
}
