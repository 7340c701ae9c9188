#include "forge/post.h"

#include <string.h>

#include "git/log.h"

#define UNKNOWN "0"

enum { LONGEST_HASH = 64, KEY_DIGITS = 16 };

/* A stamp says which run a comment reports. It follows the key in the comment's hidden marker. */
typedef struct {
    char head[LONGEST_HASH + 1];     /* the pull request's commit */
    char measured[LONGEST_HASH + 1]; /* the commit that was checked out for it */
    gint64 time_us;
} Stamp;

typedef struct {
    const Github *github;
    const Pull *pull;
    const char *author;
    const char *marker; /* the hidden marker, up to the stamp */
    const char *comments_path;
    Stamp stamp;
    const json_t *request;
    gboolean may_have_arrived; /* the last error came from a POST */
} Poster;

static const char *hash_or_unknown(const char *text) {
    return text && g_regex_match_simple("\\A[0-9a-f]{1,64}\\z", text, G_REGEX_RAW, 0) ? text : UNKNOWN;
}

static Stamp stamp_new(const char *head, const char *measured, gint64 time_us) {
    Stamp stamp = {.time_us = time_us};
    g_strlcpy(stamp.head, hash_or_unknown(head), sizeof stamp.head);
    g_strlcpy(stamp.measured, hash_or_unknown(measured), sizeof stamp.measured);
    return stamp;
}

static Stamp stamp_of_post(const Pull *pull, const Post *post) {
    g_autoptr(GDateTime) start =
        post->started_at ? g_date_time_new_from_iso8601(post->started_at, NULL) : NULL;
    /* A report that claims to be from the future would never be replaced. */
    gint64 now_us = g_get_real_time();
    gint64 time_us =
        start ? g_date_time_to_unix(start) * G_USEC_PER_SEC + g_date_time_get_microsecond(start) : now_us;
    return stamp_new(pull->commit ? pull->commit : post->commit, post->commit, MIN(time_us, now_us));
}

static Stamp stamp_of_comment(const Poster *poster, const json_t *comment) {
    g_auto(GStrv) words = g_strsplit(json_get_text(comment, "body") + strlen(poster->marker), " ", 4);
    if (g_strv_length(words) < 4)
        return stamp_new(NULL, NULL, 0);
    return stamp_new(words[0], words[1], g_ascii_strtoll(words[2], NULL, 10));
}

/* Returns an empty object if GitHub refuses to answer this token. */
static json_t *get_if_allowed(const Github *github, const char *path, GError **error) {
    g_autoptr(GError) cause = NULL;
    json_t *answer = github_call(github, "GET", path, NULL, &cause);
    if (github_error_is_refusal(cause))
        return json_object();
    if (!answer)
        g_propagate_error(error, g_steal_pointer(&cause));
    return answer;
}

/* GitHub refuses /user to a workflow's token, which always comments as github-actions[bot]. */
static char *find_author(const Github *github, GError **error) {
    g_autoptr(json_t) user = get_if_allowed(github, "/user", error);
    const char *login = json_get_text(user, "login");
    return user ? g_strdup(login ? login : "github-actions[bot]") : NULL;
}

static const json_t *find_ours(const Poster *poster, const json_t *comments) {
    for (size_t i = 0; i < json_array_size(comments); i++) {
        const json_t *comment = json_array_get(comments, i);
        const char *body = json_get_text(comment, "body");
        const char *login = json_get_text(json_object_get(comment, "user"), "login");
        if (body && login && g_str_has_prefix(body, poster->marker) &&
            g_ascii_strcasecmp(login, poster->author) == 0)
            return comment;
    }
    return NULL;
}

typedef enum { AGE_ERROR, AGE_OLDER, AGE_NEWER, AGE_UNKNOWN } Age;

/* Asks the local repository. The answer is FALSE if there is none, or if it lacks either commit. */
static gboolean is_ancestor(const char *older, const char *newer) {
    guint own_commits = 0;
    return log_count(newer, older, &own_commits, NULL) && own_commits == 0;
}

/* Dates our commit against theirs. The pull request's head is the newest, even after a forced push. */
static Age age_by_commits(const Poster *poster, const char *theirs, GError **error) {
    const Pull *pull = poster->pull;
    const char *ours = poster->stamp.head;
    if (g_str_equal(ours, theirs))
        return AGE_UNKNOWN;
    g_autofree char *path = g_strdup_printf("/repos/%s/pulls/%" G_GINT64_FORMAT, pull->repo, pull->number);
    g_autoptr(json_t) description = get_if_allowed(poster->github, path, error);
    if (!description)
        return AGE_ERROR;
    if (g_strcmp0(pull_head_commit(description), ours) == 0)
        return AGE_NEWER;
    if (g_strcmp0(pull_head_commit(description), theirs) == 0)
        return AGE_OLDER;
    if (g_str_equal(ours, UNKNOWN) || g_str_equal(theirs, UNKNOWN))
        return AGE_UNKNOWN;
    g_autofree char *range =
        g_strdup_printf("/repos/%s/compare/%s...%s?per_page=1", pull->repo, theirs, ours);
    g_autoptr(json_t) comparison = get_if_allowed(poster->github, range, error);
    if (!comparison)
        return AGE_ERROR;
    if (g_strcmp0(json_get_text(comparison, "status"), "ahead") == 0 || is_ancestor(theirs, ours))
        return AGE_NEWER;
    gboolean is_behind =
        g_strcmp0(json_get_text(comparison, "status"), "behind") == 0 || is_ancestor(ours, theirs);
    return is_behind ? AGE_OLDER : AGE_UNKNOWN;
}

static PostOutcome update(const Poster *poster, const json_t *comment, GError **error) {
    Stamp theirs = stamp_of_comment(poster, comment);
    Age age = age_by_commits(poster, theirs.head, error);
    if (age == AGE_ERROR)
        return POST_FAILED;
    gboolean was_measured_earlier =
        !g_str_equal(poster->stamp.measured, theirs.measured) && poster->stamp.time_us < theirs.time_us;
    if (age == AGE_OLDER || (age == AGE_UNKNOWN && was_measured_earlier))
        return POST_OUTDATED;
    g_autofree char *path = g_strdup_printf("/repos/%s/issues/comments/%" G_GINT64_FORMAT, poster->pull->repo,
                                            json_get_integer(comment, "id"));
    g_autoptr(json_t) answer = github_call(poster->github, "PATCH", path, poster->request, error);
    return answer ? POST_UPDATED : POST_FAILED;
}

static PostOutcome update_or_create(Poster *poster, GError **error) {
    poster->may_have_arrived = FALSE;
    g_autoptr(json_t) comments = github_list(poster->github, poster->comments_path, error);
    if (!comments)
        return POST_FAILED;
    const json_t *ours = find_ours(poster, comments);
    if (ours) {
        PostOutcome outcome = update(poster, ours, error);
        if (!g_error_matches(*error, GITHUB_ERROR, 404))
            return outcome;
        g_clear_error(error); /* someone has just deleted it */
    }
    poster->may_have_arrived = TRUE;
    g_autoptr(json_t) answer =
        github_call(poster->github, "POST", poster->comments_path, poster->request, error);
    return answer ? POST_CREATED : POST_FAILED;
}

/* A POST whose answer was lost may have been carried out, so each new attempt looks for the comment first. */
static PostOutcome post_with_retries(Poster *poster, GError **error) {
    for (guint attempt = 1;; attempt++) {
        g_autoptr(GError) cause = NULL;
        PostOutcome outcome = update_or_create(poster, &cause);
        if (outcome != POST_FAILED)
            return outcome;
        if (!poster->may_have_arrived || !github_pause_to_retry(poster->github, cause, attempt)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return POST_FAILED;
        }
    }
}

PostOutcome post_comment(const Github *github, const Pull *pull, const Post *post, GError **error) {
    g_autofree char *author = post->author ? g_strdup(post->author) : find_author(github, error);
    if (!author)
        return POST_FAILED;
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, post->key, -1);
    g_autofree char *marker = g_strdup_printf("<!-- clgauge %.*s ", KEY_DIGITS, digest);
    Stamp stamp = stamp_of_post(pull, post);
    g_autofree char *body = g_strdup_printf("%s%s %s %" G_GINT64_FORMAT " -->\n%s", marker, stamp.head,
                                            stamp.measured, stamp.time_us, post->body);
    g_autoptr(json_t) request = json_pack("{s:o}", "body", json_from_text(body));
    g_autofree char *path =
        g_strdup_printf("/repos/%s/issues/%" G_GINT64_FORMAT "/comments", pull->repo, pull->number);
    return post_with_retries(&(Poster){github, pull, author, marker, path, stamp, request, FALSE}, error);
}
