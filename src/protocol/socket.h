/* How clgauge and a worker talk: one JSON object a line over a socket, a reply for each request. A request
 * names its "op"; a reply is the result, or {"error": message, "code": ErrorCode}. Standard output is no part
 * of it, since kernels and drivers print there. */
#pragma once

#include "support/json.h"

enum { PROTOCOL_SOCKET = 3, PROTOCOL_BEACON = 4 };

/* FALSE where the other end is gone. */
gboolean protocol_send(int socket, const json_t *message);

/* Reads once from the socket into `pending`. FALSE where the other end is gone. */
gboolean protocol_read(int socket, GString *pending);
/* Takes the first message out of `pending`: a new reference, or NULL where no line is complete. */
json_t *protocol_take(GString *pending);

/* Paths need not be UTF-8, which JSON demands, so they travel escaped. The caller frees what is returned. */
json_t *protocol_from_path(const char *path);
char *protocol_to_path(const json_t *json);
