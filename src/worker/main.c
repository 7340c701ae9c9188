/* clgauge-worker: answers clgauge's questions until its socket closes. */
#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <sys/resource.h>

#include "protocol/beacon.h"
#include "protocol/socket.h"
#include "support/error.h"
#include "worker/answers.h"

static gboolean receive(GString *pending, const MessageField *fields, void *message) {
    while (!socket_take(pending, fields, message))
        if (!socket_read(PROTOCOL_SOCKET, pending))
            return FALSE;
    return TRUE;
}

static gboolean serve(Session *session, GString *pending) {
    Question question = {0};
    if (!receive(pending, QUESTION_FIELDS, &question))
        return FALSE;
    g_autoptr(GError) error = NULL;
    g_auto(Answer) answer = {0};
    if (!answer_question(session, &question, &answer, &error)) {
        answer.error = g_strdup(error->message);
        answer.error_code = error->domain == CLGAUGE_ERROR ? (guint)error->code : ERROR_GENERAL;
    }
    beacon_end();
    message_clear(QUESTION_FIELDS, &question);
    return socket_send(PROTOCOL_SOCKET, ANSWER_FIELDS, &answer);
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
    Greeting greeting = {0};
    g_autoptr(Session) session =
        receive(pending, GREETING_FIELDS, &greeting) ? session_new(&greeting, &error) : NULL;
    if (!session) {
        (void)fprintf(stderr, "%s\n",
                      error ? error->message : "clgauge-worker is started by clgauge, not by hand");
        return 2;
    }
    while (serve(session, pending))
        continue;
    return 0;
}
