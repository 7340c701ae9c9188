/* Makes one HTTP exchange through libcurl, with a time limit. It follows no redirect and never retries. */
#pragma once

#include <glib.h>

typedef struct {
    long status;         /* 0 where no answer came, and then the body says why */
    GHashTable *headers; /* by lower-case name */
    GString *body;
} Response;

/* `lines` are the headers, as "Name: value" up to NULL. `body` may be NULL. The caller owns the response. */
Response *http_send(const char *method, const char *url, const char *const *lines, const char *body,
                    double timeout_s);
void response_free(Response *response);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Response, response_free)

/* Returns the header's value, which is borrowed, or NULL if it is missing. */
const char *response_header(const Response *response, const char *name);

/* Whether the URL's host is this machine. */
gboolean url_is_loopback(const char *url);
/* Whether both URLs have the same scheme, host and port. */
gboolean url_has_same_origin(const char *a, const char *b);
