#include "protocol/socket.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

gboolean socket_send(int socket, const MessageField *fields, const void *message) {
    g_autoptr(json_t) json = message_pack(fields, message);
    char *line = json_dumps(json, JSON_COMPACT);
    if (!line)
        return FALSE;
    size_t size = strlen(line) + 1;
    line[size - 1] = '\n';
    size_t sent = 0;
    while (sent < size) {
        ssize_t count = send(socket, line + sent, size - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            break;
        sent += (size_t)MAX(count, 0);
    }
    free(line);
    return sent == size;
}

gboolean socket_read(int socket, GString *pending) {
    char chunk[1 << 16];
    ssize_t count = recv(socket, chunk, sizeof chunk, 0);
    if (count > 0)
        g_string_append_len(pending, chunk, count);
    return count > 0 || (count < 0 && errno == EINTR);
}

gboolean socket_take(GString *pending, const MessageField *fields, void *message) {
    const char *end = memchr(pending->str, '\n', pending->len);
    if (!end)
        return FALSE;
    g_autoptr(json_t) json = json_loadb(pending->str, (size_t)(end - pending->str), 0, NULL);
    g_string_erase(pending, 0, end + 1 - pending->str);
    json = json ? json : json_pack("{s:s}", "error", "a worker's message was garbled");
    message_unpack(fields, json, message);
    return TRUE;
}
