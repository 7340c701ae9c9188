/* `clgauge comment` against a loopback server. */
#include <string.h>

#include "forge/post.h"
#include "report/format.h"
#include "support/fake_github.h"
#include "support/sample_run.h"

#define COMMIT_A "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
#define COMMIT_B "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"
#define COMMIT_C "cccccccccccccccccccccccccccccccccccccccc"
#define COMMENTS "/repos/" FAKE_REPO "/issues/7/comments"

typedef struct {
    Sandbox *box;
    FakeGithub *github;
} Fixture;

static void write_report(Sandbox *box, const char *path, const char *commit, int year, const char *device) {
    g_autoptr(Run) run = sample_comparison(3);
    g_strlcpy(run->sides[SIDE_HEAD].commit, commit, sizeof SAMPLE_HEAD_COMMIT);
    g_strlcpy(run->sides[SIDE_HEAD].device, device, sizeof "Test CPU");
    g_free(run->started_at);
    run->started_at = g_strdup_printf("%d-01-01T00:00:00Z", year);
    g_autofree char *json = report_render(run, &(ReportStyle){.format = FORMAT_JSON}, NULL);
    sandbox_write(box, path, json);
}

static void set_up(Fixture *f, G_GNUC_UNUSED gconstpointer unused) {
    *f = (Fixture){sandbox_new(), fake_github_new()};
    fake_github_serve(f->github, f->box);
    write_report(f->box, "a.json", COMMIT_A, 2020, "Test CPU");
    write_report(f->box, "b.json", COMMIT_B, 2021, "Test CPU");
}

static void tear_down(Fixture *f, G_GNUC_UNUSED gconstpointer unused) {
    fake_github_free(f->github);
    sandbox_free(f->box);
}

static void comment(Fixture *f, int status, const char *arguments) {
    sandbox_expect(f->box, status, "clgauge comment --pr 7 --from %s", arguments);
    assert_lacks(f->box->out, FAKE_TOKEN);
    assert_lacks(f->box->err, FAKE_TOKEN);
}

#define TEST(name) static void name(Fixture *f, G_GNUC_UNUSED gconstpointer unused)

TEST(test_posts_then_updates) {
    comment(f, 0, "a.json --artifact-url https://example.com/artifact");
    g_assert_cmpstr(f->box->out, ==, "Posted a comment on owner/project#7.\n");
    assert_contains(fake_github_last_of(f->github, 1), "-->\n## Benchmark Results\n");
    assert_contains(fake_github_last_of(f->github, 1), "(https://example.com/artifact)");
    comment(f, 0, "b.json");
    assert_contains(fake_github_last_of(f->github, 1), "commit bbbbbbbbbbbb");
    sandbox_expect(f->box, 1, "test -e results");
}

TEST(test_finds_only_its_own_on_any_page) {
    f->github->login = "maintainer";
    comment(f, 0, "a.json");
    g_autofree char *ours = g_strdup(fake_github_last_of(f->github, 1));
    g_autofree char *quoted = g_strconcat("> ", ours, NULL);
    json_array_clear(f->github->comments);
    for (int i = 0; i < 250; i++)
        fake_github_add_comment(f->github, i % 2 ? "maintainer" : FAKE_BOT, i % 2 ? quoted : ours);
    fake_github_add_comment(f->github, "maintainer", ours);
    comment(f, 0, "b.json");
    assert_contains(fake_github_last_of(f->github, 251), "commit bbbbbbbbbbbb");
    comment(f, 0, "b.json --author 'app[bot]'");
    fake_github_last_of(f->github, 252);
}

TEST(test_one_comment_per_device_or_job) {
    write_report(f->box, "gpu.json", COMMIT_A, 2020, "Test GPU");
    for (int pass = 0; pass < 2; pass++) {
        comment(f, 0, "a.json");
        comment(f, 0, "gpu.json");
        sandbox_expect(f->box, 0, "GITHUB_JOB=other clgauge comment --pr 7 --from a.json");
        comment(f, 0, pass ? "a.json --key 'x -->'" : "gpu.json --key 'x -->'");
        assert_contains(fake_github_last_of(f->github, 4), "## Benchmark Results: x --&gt;\n");
    }
}

static void assert_kept(Fixture *f, const char *report) {
    g_autofree char *before = g_strdup(fake_github_last_of(f->github, 1));
    comment(f, 0, report);
    assert_contains(f->box->out, "Kept the comment of a newer commit");
    g_assert_cmpstr(fake_github_last_of(f->github, 1), ==, before);
}

TEST(test_old_run_never_overwrites) {
    write_report(f->box, "a-again.json", COMMIT_A, 2022, "Test CPU");
    comment(f, 0, "b.json");
    assert_kept(f, "a.json");
    sandbox_expect(f->box, 0,
                   "sed -i s/00:00Z/00:00.5Z/ b.json && sed s/2020-/2021-/ a.json >same-second.json");
    comment(f, 0, "b.json");
    assert_kept(f, "same-second.json");
    f->github->head = COMMIT_B;
    assert_kept(f, "a-again.json");
    f->github->head = COMMIT_C;
    f->github->history = COMMIT_A COMMIT_B COMMIT_C;
    assert_kept(f, "a-again.json");
    f->github->head = COMMIT_A; /* pushed back by force */
    comment(f, 0, "a.json");
    assert_contains(fake_github_last_of(f->github, 1), "commit aaaaaaaaaaaa");
}

TEST(test_local_ancestry) {
    for (int i = 0; i < 2; i++) {
        sandbox_commit(f->box, "change");
        sandbox_expect(f->box, 0, "git rev-parse HEAD");
        write_report(f->box, i ? "new.json" : "old.json", g_strchomp(f->box->out), 2021 - i, "Test CPU");
    }
    comment(f, 0, "old.json");
    comment(f, 0, "new.json");
    assert_contains(f->box->out, "Updated");
    assert_kept(f, "old.json");
}

TEST(test_merge_commit_counts_as_the_head) {
    sandbox_setenv(f->box, "GITHUB_EVENT_PATH", "event.json");
    comment(f, 0, "b.json");
    f->github->head = COMMIT_C;
    sandbox_write(f->box, "event.json",
                  "{\"pull_request\": {\"number\": 7, \"head\": {\"sha\": \"" COMMIT_C "\"}}}");
    sandbox_expect(f->box, 0, "clgauge comment --from a.json");
    assert_contains(f->box->out, "Updated");
}

TEST(test_workflow_run) {
    sandbox_setenv(f->box, "GITHUB_EVENT_PATH", "event.json");
    sandbox_write(f->box, "event.json",
                  "{\"workflow_run\": {\"head_sha\": \"" COMMIT_C "\", \"head_branch\": \"topic\", "
                  "\"html_url\": \"https://example.com/runs/5\", \"pull_requests\": [], "
                  "\"head_repository\": {\"owner\": {\"login\": \"fork\"}}}}");
    sandbox_expect(f->box, 0, "sed -i '1a \"pr\": 8, \"repo\": \"other/project\",' a.json");
    f->github->head = COMMIT_B;
    sandbox_expect(f->box, 0, "clgauge comment --from a.json");
    assert_contains(f->box->out, "Posted nothing");
    f->github->head = COMMIT_C;
    sandbox_expect(f->box, 0, "clgauge comment --from a.json");
    assert_contains(fake_github_last_of(f->github, 1), "(https://example.com/runs/5)");
}

TEST(test_retried_post_makes_no_second_comment) {
    fake_github_expect(f->github, (Mishap){"POST", 502, .is_carried_out = FALSE});
    fake_github_expect(f->github, (Mishap){"POST", 0, .is_carried_out = TRUE});
    comment(f, 0, "a.json");
    fake_github_last_of(f->github, 1);
}

TEST(test_deleted_comment_is_posted_again) {
    comment(f, 0, "a.json");
    fake_github_expect(f->github, (Mishap){"PATCH", .status = 404});
    comment(f, 0, "a.json");
    assert_contains(f->box->out, "Posted a comment");
}

TEST(test_rate_limits) {
    gint64 reset_s = g_get_real_time() / G_USEC_PER_SEC + 2;
    g_autofree char *spent =
        g_strdup_printf("X-RateLimit-Remaining: 0\r\nX-RateLimit-Reset: %" G_GINT64_FORMAT "\r\n", reset_s);
    fake_github_expect(f->github, (Mishap){"GET /user", 403, .headers = spent});
    fake_github_expect(f->github, (Mishap){"POST", 429, .headers = "Retry-After: 1\r\n"});
    comment(f, 0, "a.json");
    g_assert_cmpint(g_get_real_time() / G_USEC_PER_SEC, >=, reset_s + 1);
    fake_github_last_of(f->github, 1);
    fake_github_expect(f->github, (Mishap){"GET /user", 403, .headers = "retry-after: 3600\r\n"});
    comment(f, 2, "a.json");
    assert_contains(f->box->err, "rate limit holds for another 3600 s");
    fake_github_expect(f->github,
                       (Mishap){"GET /repos", 403, .headers = "X-RateLimit-Reset: 9999999999\r\n"});
    comment(f, 2, "a.json");
    assert_contains(f->box->err, "rate limit holds");
}

TEST(test_refusals) {
    const struct {
        int status;
        const char *remedy;
    } cases[] = {{401, "GITHUB_TOKEN"}, {403, "pull-requests: write"}, {404, "--repo"}, {422, "--dry-run"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        fake_github_expect(f->github,
                           (Mishap){"POST", cases[i].status,
                                    "X-RateLimit-Remaining: 9\r\nX-RateLimit-Reset: 9999999999\r\n",
                                    .message = "no " FAKE_TOKEN "\n::error::"});
        comment(f, 2, "a.json");
        assert_contains(f->box->err, "(no ***\\n::error::)");
        assert_contains(f->box->err, cases[i].remedy);
    }
    g_assert_cmpuint(json_array_size(f->github->comments), ==, 0);
}

TEST(test_renamed_repository) {
    fake_github_expect(f->github,
                       (Mishap){"GET /repos/old/name", 301, .headers = "Location: " COMMENTS "\r\n"});
    fake_github_expect(f->github,
                       (Mishap){"POST /repos/old/name", 307, .headers = "Location: " COMMENTS "\r\n"});
    comment(f, 0, "a.json --repo old/name");
    assert_contains(fake_github_last_of(f->github, 1), "Benchmark Results");
}

TEST(test_token_goes_to_one_origin) {
    g_autoptr(FakeGithub) other = fake_github_new();
    g_autofree char *location = g_strdup_printf("Location: %s" COMMENTS "\r\n", other->url);
    g_autofree char *link = g_strdup_printf("Link: <%s" COMMENTS ">; rel=\"next\"\r\n", other->url);
    fake_github_expect(f->github, (Mishap){"POST", 307, .headers = location});
    fake_github_expect(f->github, (Mishap){"GET " COMMENTS, 200, .headers = link});
    for (int i = 0; i < 2; i++) {
        comment(f, 2, "a.json");
        assert_contains(f->box->err, "another host");
    }
    g_assert_cmpstr(other->log->str, ==, "");
}

TEST(test_silent_server) {
    fake_github_expect(f->github, (Mishap){"POST", .status = -1});
    Github github = {f->github->url, FAKE_TOKEN, .timeout_s = 1};
    g_autoptr(json_t) body = json_object();
    g_autoptr(GError) error = NULL;
    g_assert_null(github_call(&github, "POST", COMMENTS, body, &error));
    assert_contains(error->message, "did not answer (Timeout");
}

TEST(test_bad_input_sends_nothing) {
    const char *const cases[][2] = {
        {"GITHUB_TOKEN= clgauge comment --pr 7 --from a.json", "GITHUB_TOKEN is not set"},
        {"GITHUB_TOKEN=$'a\\nb' clgauge comment --pr 7 --from a.json", "line break"},
        {"GITHUB_API_URL=${GITHUB_API_URL#*//} clgauge comment --pr 7 --from a.json", "https://"},
        {"GITHUB_REPOSITORY= clgauge comment --pr 7 --from a.json", "--repo"},
        {"clgauge comment --from a.json", "--pr"},
        {"clgauge comment --pr 7 --repo owner/.. --from a.json", "not a repository"},
        {"clgauge comment --pr 7 --from missing.json", "missing.json: No such file"},
        {"clgauge comment --pr 7 --from a.json 3", "one of them"},
        {"clgauge comment --pr 7 --from a.json --metric wall", "device metric only"},
        {"clgauge comment --pr 7 --from a.json --artifact-url javascript:x", "--artifact-url"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        sandbox_expect(f->box, 2, "%s", cases[i][0]);
        assert_contains(f->box->err, cases[i][1]);
    }
    sandbox_expect(f->box, 0, "GITHUB_TOKEN= clgauge comment --dry-run --from a.json");
    assert_contains(f->box->out, "**50% slower**");
    g_assert_cmpstr(f->github->log->str, ==, "");
}

#define ADD(name, function) g_test_add("/comment/" name, Fixture, NULL, set_up, function, tear_down)

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    ADD("posts-then-updates", test_posts_then_updates);
    ADD("finds-only-its-own-on-any-page", test_finds_only_its_own_on_any_page);
    ADD("one-comment-per-device-or-job", test_one_comment_per_device_or_job);
    ADD("old-run-never-overwrites", test_old_run_never_overwrites);
    ADD("local-ancestry", test_local_ancestry);
    ADD("merge-commit-counts-as-the-head", test_merge_commit_counts_as_the_head);
    ADD("workflow-run", test_workflow_run);
    ADD("retried-post-makes-no-second-comment", test_retried_post_makes_no_second_comment);
    ADD("deleted-comment-is-posted-again", test_deleted_comment_is_posted_again);
    ADD("rate-limits", test_rate_limits);
    ADD("refusals", test_refusals);
    ADD("renamed-repository", test_renamed_repository);
    ADD("token-goes-to-one-origin", test_token_goes_to_one_origin);
    ADD("silent-server", test_silent_server);
    ADD("bad-input-sends-nothing", test_bad_input_sends_nothing);
    return g_test_run();
}
