/* Messages travel over a socket of their own, one JSON object a line. Standard output would not do, since
 * kernels and drivers print there. */
#pragma once

#include "protocol/messages.h"

enum { PROTOCOL_SOCKET = 3, PROTOCOL_BEACON = 4 };

/* FALSE where the other end is gone. */
gboolean socket_send(int socket, const MessageField *fields, const void *message);
/* Reads once from the socket into `pending`. FALSE where the other end is gone. */
gboolean socket_read(int socket, GString *pending);
/* Takes the first message out of `pending`. FALSE where no line is complete. */
gboolean socket_take(GString *pending, const MessageField *fields, void *message);
