#include "forge/github.h"

#include <math.h>
#include <string.h>

#include "forge/http.h"
#include "support/error.h"

enum {
    TIMEOUT_S = 15, /* GitHub itself gives up on a request after 10 */
    MOST_DETOURS = 8,
    MOST_PAGES = 200,
    UNSTATED_WAIT_S = 60,
    LONGEST_WAIT_S = 300,
    LONGEST_MESSAGE = 300,
    RATE_LIMITED = 429,
};

#define fail_http(error, status, ...) (g_set_error((error), GITHUB_ERROR, (int)(status), __VA_ARGS__), NULL)

Github *github_from_environment(GError **error) {
    const char *url = g_getenv("GITHUB_API_URL");
    const char *token = g_getenv("GITHUB_TOKEN");
    g_autoptr(Github) github = g_new0(Github, 1);
    github->api_url = g_strdup(url && *url ? url : "https://api.github.com");
    github->token = g_strstrip(g_strdup(token ? token : ""));
    github->timeout_s = TIMEOUT_S;
    while (g_str_has_suffix(github->api_url, "/"))
        github->api_url[strlen(github->api_url) - 1] = '\0';
    if (!*github->token)
        return fail_null(error, "GITHUB_TOKEN is not set. Set it to a token that may write to pull requests, "
                                "or see the comment with --dry-run");
    if (!g_regex_match_simple("\\A[!-~]+\\z", github->token, G_REGEX_RAW, 0))
        return fail_null(error, "GITHUB_TOKEN holds a space, a line break or other text that no token has. "
                                "Set it to the token alone");
    if (!g_str_has_prefix(github->api_url, "https://") &&
        !(g_str_has_prefix(github->api_url, "http://") && url_is_loopback(github->api_url)))
        return fail_null(error, "GITHUB_API_URL does not start with https://, so the token would travel "
                                "unencrypted. Set it to the API's https address");
    return g_steal_pointer(&github);
}

void github_free(Github *github) {
    g_free(github->api_url);
    g_free(github->token);
    g_free(github);
}

static void pause_for(const Github *github, double seconds, const char *reason) {
    g_autofree char *message = g_strdup_printf("%s; trying again in %.0f s", reason, seconds);
    if (github->on_wait)
        github->on_wait(message);
    g_usleep((gulong)(seconds * G_USEC_PER_SEC));
}

gboolean github_pause_to_retry(const Github *github, const GError *error, guint attempt) {
    gboolean may_pass = error && error->domain == GITHUB_ERROR && (error->code == 0 || error->code >= 500);
    if (!may_pass || attempt >= GITHUB_ATTEMPTS)
        return FALSE;
    pause_for(github, attempt, error->code ? "GitHub had an error" : "GitHub gave no usable answer");
    return TRUE;
}

gboolean github_error_is_refusal(const GError *error) {
    return g_error_matches(error, GITHUB_ERROR, 403) || g_error_matches(error, GITHUB_ERROR, 404) ||
           g_error_matches(error, GITHUB_ERROR, 422);
}

/* Returns how long a rate limit asks to wait, or NAN if the response is no rate limit. */
static double rate_limit_wait_s(const Response *response) {
    if (response->status != 403 && response->status != RATE_LIMITED)
        return NAN;
    const char *after = response_header(response, "retry-after");
    const char *reset = response_header(response, "x-ratelimit-reset");
    const char *remaining = response_header(response, "x-ratelimit-remaining");
    if (after && g_ascii_isdigit(*after))
        return g_ascii_strtod(after, NULL);
    /* A reset time alone proves nothing, since even a 403 for a missing permission has one. */
    if (reset && (!remaining || g_str_equal(remaining, "0")))
        return fmax(ceil(g_ascii_strtod(reset, NULL) - (double)g_get_real_time() / G_USEC_PER_SEC), 1);
    return response->status == RATE_LIMITED || strstr(response->body->str, "rate limit") ? UNSTATED_WAIT_S
                                                                                         : NAN;
}

static const char *remedy_for(long status) {
    switch (status) {
    case 0:
        return "Check the network and GITHUB_API_URL, and try again";
    case 401:
        return "GITHUB_TOKEN is wrong, expired or revoked: set a valid token";
    case 403:
        return "The token lacks permission, or the conversation is locked. Give the job `permissions: "
               "pull-requests: write`; a fork's token is always read-only, so post from a workflow_run job";
    case 404:
        return "The repository or pull request does not exist, or the token cannot see it: check --repo, "
               "--pr, "
               "GITHUB_API_URL and the token's access";
    case 422:
        return "GitHub found the request invalid, or took it for spam: look at the comment with --dry-run, "
               "and try again later";
    default:
        return "Try again later";
    }
}

/* Makes the server's message fit for a log: short, on one line, and without an echo of the token. */
static char *server_message(const Github *github, const Response *response) {
    g_autoptr(json_t) json = json_loads(response->body->str, 0, NULL);
    const char *message = response->status ? json_get_text(json, "message") : response->body->str;
    const char *detail = json_get_text(json_array_get(json_object_get(json, "errors"), 0), "message");
    g_autoptr(GString) text = g_string_new(message ? message : "no reason given");
    if (detail)
        g_string_append_printf(text, ": %s", detail);
    g_string_replace(text, github->token, "***", 0);
    return g_strescape(g_string_truncate(text, LONGEST_MESSAGE)->str, "\"");
}

static Response *send_once(const Github *github, const char *method, const char *url, const char *body) {
    g_autofree char *authorization = g_strconcat("Authorization: Bearer ", github->token, NULL);
    const char *const headers[] = {authorization,
                                   "Accept: application/vnd.github+json",
                                   "X-GitHub-Api-Version: 2022-11-28",
                                   "Content-Type: application/json",
                                   "Expect:",
                                   NULL};
    return http_send(method, url, headers, body, github->timeout_s);
}

/* Resolves a redirect or a link. Another origin is an error, since the token would go there. */
static char *resolve(const Github *github, const char *from, const char *reference, GError **error) {
    g_autofree char *url = g_uri_resolve_relative(from, reference, G_URI_FLAGS_ENCODED, NULL);
    if (!url || !url_has_same_origin(url, github->api_url))
        return fail_null(error, "the server points to another host, where the token is not sent. If the API "
                                "has moved, set GITHUB_API_URL to its new address");
    return g_steal_pointer(&url);
}

/* Follows redirects and waits out rate limits. Resending is safe, as neither carried out the request. */
static Response *send_patiently(const Github *github, const char *method, const char *first_url,
                                const char *body, GError **error) {
    g_autofree char *url = g_strdup(first_url);
    double waited_s = 0;
    for (guint detours = 0; url; detours++) {
        g_autoptr(Response) response = send_once(github, method, url, body);
        const char *location = response_header(response, "location");
        double wait_s = rate_limit_wait_s(response);
        if (response->status / 100 == 3 && location && detours < MOST_DETOURS) {
            g_autofree char *from = url;
            url = resolve(github, from, location, error);
        } else if (isnan(wait_s)) {
            return g_steal_pointer(&response);
        } else if (waited_s + wait_s > LONGEST_WAIT_S || detours >= MOST_DETOURS) {
            return fail_http(error, RATE_LIMITED,
                             "GitHub's rate limit holds for another %.0f s, and clgauge has stopped waiting. "
                             "Run the command again then",
                             wait_s);
        } else {
            pause_for(github, wait_s, "GitHub's rate limit is reached");
            waited_s += wait_s;
        }
    }
    return NULL;
}

static char *next_link_of(const Response *response) {
    const char *links = response_header(response, "link");
    g_autoptr(GRegex) pattern = g_regex_new("<([^>]*)>[^<]*rel=\"?next\\b", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return links && g_regex_match(pattern, links, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static json_t *attempt_call(const Github *github, const char *method, const char *url, const char *body,
                            char **next_link, GError **error) {
    g_autoptr(Response) response = send_patiently(github, method, url, body, error);
    if (!response)
        return NULL;
    if (response->status / 100 != 2) {
        g_autofree char *complaint = server_message(github, response);
        if (!response->status)
            return fail_http(error, 0, "GitHub did not answer (%s). %s", complaint, remedy_for(0));
        return fail_http(error, response->status, "GitHub answered %ld (%s). %s", response->status, complaint,
                         remedy_for(response->status));
    }
    json_t *json = json_loadb(response->body->str, response->body->len, JSON_ALLOW_NUL, NULL);
    if (!json)
        return fail_http(error, 0, "the server's answer is not JSON. %s", remedy_for(0));
    if (next_link)
        *next_link = next_link_of(response);
    return json;
}

static json_t *call_url(const Github *github, const char *method, const char *url, const char *body,
                        char **next_link, GError **error) {
    for (guint attempt = 1;; attempt++) {
        g_autoptr(GError) cause = NULL;
        json_t *json = attempt_call(github, method, url, body, next_link, &cause);
        if (json)
            return json;
        if (g_str_equal(method, "POST") || !github_pause_to_retry(github, cause, attempt)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
    }
}

json_t *github_call(const Github *github, const char *method, const char *path, const json_t *body,
                    GError **error) {
    g_autofree char *url = g_strconcat(github->api_url, path, NULL);
    g_autofree char *text = body ? json_dumps(body, JSON_COMPACT) : NULL;
    return call_url(github, method, url, text, NULL, error);
}

json_t *github_list(const Github *github, const char *path, GError **error) {
    g_autofree char *url =
        g_strconcat(github->api_url, path, strchr(path, '?') ? "&" : "?", "per_page=100", NULL);
    g_autoptr(json_t) items = json_array();
    for (guint pages = 0; pages < MOST_PAGES; pages++) {
        g_autofree char *link = NULL;
        g_autoptr(json_t) page = call_url(github, "GET", url, NULL, &link, error);
        if (!page)
            return NULL;
        if (json_array_extend(items, page) != 0)
            return fail_null(error, "the server's answer is not a list. Check GITHUB_API_URL");
        if (!link)
            return g_steal_pointer(&items);
        g_autofree char *from = url;
        url = resolve(github, from, link, error);
        if (!url)
            return NULL;
    }
    return fail_null(error, "the server's list goes on past %d pages. Check GITHUB_API_URL", MOST_PAGES);
}
