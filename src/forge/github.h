/* GitHub's REST API: redirects, rate limits, retries, pages and errors. The token goes to one origin only. */
#pragma once

#include "support/json.h"

/* An error's code is the HTTP status, or 0 where no usable answer came. */
#define GITHUB_ERROR (github_error_quark())
GQuark github_error_quark(void);

enum { GITHUB_ATTEMPTS = 3 };

typedef struct {
    char *api_url; /* without a slash at the end */
    char *token;
    double timeout_s;                     /* of each request */
    void (*on_wait)(const char *message); /* told of each pause; may be NULL */
} Github;

/* The server and token that GITHUB_API_URL and GITHUB_TOKEN name. The caller owns it. */
Github *github_from_environment(GError **error);
void github_free(Github *github);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Github, github_free)

/* A request for a path such as /user; the answer is a new reference. `body` may be NULL. A POST that may have
 * arrived is not repeated: see github_pause_to_retry(). */
json_t *github_call(const Github *github, const char *method, const char *path, const json_t *body,
                    GError **error);

/* All the pages of a list, as one new array. */
json_t *github_list(const Github *github, const char *path, GError **error);

/* Waits and gives TRUE if the error may pass, and attempt number `attempt`, from 1, was not the last. */
gboolean github_pause_to_retry(const Github *github, const GError *error, guint attempt);

/* Whether GitHub answered that the thing is not there for this token. */
gboolean github_error_is_refusal(const GError *error);
