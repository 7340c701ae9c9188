/* Calls GitHub's REST API, with redirects, rate limits, retries and pages. Only one origin gets the token. */
#pragma once

#include "support/json.h"

/* An error's code is the HTTP status, or 0 where no usable answer came. */
#define GITHUB_ERROR g_quark_from_static_string("clgauge-github-error")

enum { GITHUB_ATTEMPTS = 3 };

typedef struct {
    char *api_url; /* without a slash at the end */
    char *token;
    double timeout_s;                     /* of each request */
    void (*on_wait)(const char *message); /* is called before each pause; may be NULL */
} Github;

/* Reads the server and the token from GITHUB_API_URL and GITHUB_TOKEN. The caller owns the result. */
Github *github_from_environment(GError **error);
void github_free(Github *github);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Github, github_free)

/* Requests a path such as /user, and returns the answer as a new reference. `body` may be NULL. A failed POST
 * is not repeated, since it may have arrived: see github_pause_to_retry(). */
json_t *github_call(const Github *github, const char *method, const char *path, const json_t *body,
                    GError **error);

/* Fetches all the pages of a list, and returns them as one new array. */
json_t *github_list(const Github *github, const char *path, GError **error);

/* Waits and returns TRUE if the error may be temporary and `attempt`, from 1, was not the last. */
gboolean github_pause_to_retry(const Github *github, const GError *error, guint attempt);

/* Whether GitHub answered that the thing is not there for this token. */
gboolean github_error_is_refusal(const GError *error);
