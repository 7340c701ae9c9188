#include "protocol/socket.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

gboolean protocol_send(int socket, const json_t *message) {
    char *line = json_dumps(message, JSON_COMPACT);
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

gboolean protocol_read(int socket, GString *pending) {
    char chunk[1 << 16];
    ssize_t count = recv(socket, chunk, sizeof chunk, 0);
    if (count > 0)
        g_string_append_len(pending, chunk, count);
    return count > 0 || (count < 0 && errno == EINTR);
}

json_t *protocol_take(GString *pending) {
    const char *end = memchr(pending->str, '\n', pending->len);
    if (!end)
        return NULL;
    json_t *message = json_loadb(pending->str, (size_t)(end - pending->str), 0, NULL);
    g_string_erase(pending, 0, end + 1 - pending->str);
    return message ? message : json_pack("{s:s}", "error", "a worker's message was garbled");
}

json_t *protocol_from_path(const char *path) {
    g_autofree char *escaped = path ? g_strescape(path, NULL) : NULL;
    return json_from_text(escaped);
}

char *protocol_to_path(const json_t *json) {
    return json_is_string(json) ? g_strcompress(json_string_value(json)) : NULL;
}
