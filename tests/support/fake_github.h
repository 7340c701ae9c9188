/* A loopback server with the parts of GitHub's REST API that clgauge uses, as GitHub documents them. It has
 * one repository, and pull request 7 from fork:topic. Use its fields only while no request is under way. */
#pragma once

#include <gio/gio.h>

#include "support/sandbox.h"

#define FAKE_TOKEN "fake-token-for-tests"
#define FAKE_REPO "owner/project"
#define FAKE_BOT "github-actions[bot]"

/* An answer in place of the usual one, to the next request that starts with `request`. */
typedef struct {
    const char *request; /* "POST", "GET /repos" */
    int status;          /* 0 closes the connection, -1 keeps it open in silence, and 200 is an empty list */
    const char *headers; /* each ends in \r\n; may be NULL */
    const char *message;
    gboolean is_carried_out; /* the request has its effect all the same */
} Mishap;

typedef struct {
    char *url;
    const char *login;   /* whose token it is; NULL for a workflow's, which may not ask /user */
    const char *head;    /* the pull request's commit */
    const char *history; /* its commits, oldest first, for /compare; may be NULL */
    json_t *comments;
    GString *log;    /* "METHOD TARGET\n" of each request */
    GArray *mishaps; /* Mishap, each used once, in order */
    GSocketListener *listener;
    GCancellable *stop;
    GThread *thread;
} FakeGithub;

FakeGithub *fake_github_new(void);
void fake_github_free(FakeGithub *github);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FakeGithub, fake_github_free)

/* Points the sandbox's commands at the server, with its token and repository. */
void fake_github_serve(const FakeGithub *github, Sandbox *box);
void fake_github_expect(FakeGithub *github, Mishap mishap);
void fake_github_add_comment(FakeGithub *github, const char *login, const char *body);
/* The last comment's body, asserting how many there are. */
const char *fake_github_last_of(const FakeGithub *github, size_t count);
