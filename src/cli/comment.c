/* clgauge comment */
#include "report/comment.h"

#include <math.h>
#include <stdio.h>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/stored.h"
#include "forge/post.h"
#include "report/json_read.h"
#include "support/error.h"

static void tell(const char *message) {
    (void)fprintf(stderr, "clgauge: %s\n", message);
}

static Run *load_run(const Options *options, GError **error) {
    if (!options->from) {
        g_autoptr(Store) store = stored_open(options, STORE_READ, error);
        return store ? stored_load(store, options->arguments[0], LOAD_SUMMARIES, error) : NULL;
    }
    if (options->arguments[0])
        return fail_null(error, "both a run's id and --from are given; give one of them");
    g_autoptr(Run) run = report_read_json(options->from, error);
    if (run && output_metric(options, run) != run->metric)
        return fail_null(error, "%s holds the %s metric only; leave out --metric", options->from,
                         METRIC_NAMES[run->metric]);
    return g_steal_pointer(&run);
}

static char *render(const Options *options, const Run *run, GError **error) {
    const char *url = options->artifact_url && *options->artifact_url ? options->artifact_url : NULL;
    if (url && !g_str_has_prefix(url, "https://") && !g_str_has_prefix(url, "http://"))
        return fail_null(error, "--artifact-url takes an address that starts with https://");
    g_autofree char *workflow_url = pull_workflow_url();
    return comment_render(run, &(CommentStyle){output_metric(options, run), options->key,
                                               url ? url : workflow_url, POST_LONGEST_BODY});
}

static char *key_for(const Options *options, const Run *run) {
    if (options->key)
        return g_strdup(options->key);
    const char *job = g_getenv("GITHUB_JOB");
    const char *device = run->sides[SIDE_HEAD].device;
    return g_strconcat(job ? job : "", "\n", device ? device : "", NULL);
}

static gboolean publish(const Options *options, const Run *run, const char *body, GError **error) {
    static const char *const OUTCOMES[] = {[POST_CREATED] = "Posted a comment",
                                           [POST_UPDATED] = "Updated the comment",
                                           [POST_OUTDATED] = "Kept the comment of a newer commit"};
    g_autoptr(Pull) pull =
        pull_from_environment(options->repo, isnan(options->pr) ? 0 : (gint64)options->pr, error);
    g_autoptr(Github) github = pull ? github_from_environment(error) : NULL;
    if (!github)
        return FALSE;
    github->on_wait = tell;
    if (!pull_find_number(pull, github, error))
        return FALSE;
    if (!pull->number)
        return output_write(NULL, "Posted nothing: the commit is no open pull request's head any more.\n",
                            error);
    g_autofree char *key = key_for(options, run);
    Post post = {body, key, options->author, run->sides[SIDE_HEAD].commit, run->started_at};
    PostOutcome outcome = post_comment(github, pull, &post, error);
    g_autofree char *place = g_strdup_printf("%s#%" G_GINT64_FORMAT, pull->repo, pull->number);
    if (outcome == POST_FAILED) {
        g_prefix_error(error, "cannot comment on %s: ", place);
        return FALSE;
    }
    g_autofree char *message = g_strdup_printf("%s on %s.\n", OUTCOMES[outcome], place);
    return output_write(NULL, message, error);
}

ExitStatus command_comment(const Options *options, GError **error) {
    g_autoptr(Run) run = load_run(options, error);
    g_autofree char *body = run ? render(options, run, error) : NULL;
    if (!body)
        return EXIT_TROUBLE;
    gboolean is_done =
        options->dry_run ? output_write(NULL, body, error) : publish(options, run, body, error);
    return is_done ? EXIT_FINE : EXIT_TROUBLE;
}
