#include "support/fake_github.h"

#include <string.h>

#define REPO_PATH "/repos/" FAKE_REPO
#define COMMENTS_PATH REPO_PATH "/issues/7/comments"

enum { LONGEST_COMMENT = 65536 };

typedef struct {
    char *line; /* "METHOD TARGET" */
    gboolean is_authorised, has_agent;
    json_t *body;
} Asked;

typedef struct {
    int status;
    json_t *body;
    char *headers;
} Answer;

static Answer refuse(int status, const char *message) {
    return (Answer){status, json_pack("{s:s}", "message", message ? message : ""), NULL};
}

static gint64 number_after(const char *text, const char *prefix, gint64 otherwise) {
    const char *at = strstr(text, prefix);
    return at ? g_ascii_strtoll(at + strlen(prefix), NULL, 10) : otherwise;
}

void fake_github_add_comment(FakeGithub *github, const char *login, const char *body) {
    json_int_t id = 5000000000 + (json_int_t)json_array_size(github->comments);
    json_array_append_new(github->comments,
                          json_pack("{s:I, s:{s:s}, s:s}", "id", id, "user", "login", login, "body", body));
}

static Answer list_comments(const FakeGithub *github, const char *line) {
    size_t size = (size_t)MIN(number_after(line, "per_page=", 30), 100);
    size_t page = (size_t)number_after(line, "&page=", 1);
    size_t total = json_array_size(github->comments);
    Answer answer = {200, json_array(), NULL};
    for (size_t i = (page - 1) * size; i < MIN(page * size, total); i++)
        json_array_append(answer.body, json_array_get(github->comments, i));
    if (page * size < total)
        answer.headers = g_strdup_printf("Link: <%s/wrong>; rel=\"prev\", <%s" COMMENTS_PATH
                                         "?per_page=%zu&page=%zu>; rel=\"next\"\r\n",
                                         github->url, github->url, size, page + 1);
    return answer;
}

static Answer write_comment(FakeGithub *github, const Asked *asked) {
    const char *body = json_get_text(asked->body, "body");
    if (!body || g_utf8_strlen(body, -1) > LONGEST_COMMENT)
        return refuse(422, "Validation Failed");
    if (g_str_has_prefix(asked->line, "POST")) {
        fake_github_add_comment(github, github->login ? github->login : FAKE_BOT, body);
        return (Answer){201, json_object(), NULL};
    }
    for (size_t i = 0; i < json_array_size(github->comments); i++) {
        json_t *comment = json_array_get(github->comments, i);
        if (json_get_integer(comment, "id") == number_after(asked->line, "/comments/", 0)) {
            json_object_set_new(comment, "body", json_string(body));
            return (Answer){200, json_incref(comment), NULL};
        }
    }
    return refuse(404, "Not Found");
}

static Answer compare_commits(const FakeGithub *github, const char *line) {
    g_auto(GStrv) words = g_strsplit_set(strrchr(line, '/') + 1, ".?", -1);
    const char *base = github->history ? strstr(github->history, words[0]) : NULL;
    const char *head = github->history ? strstr(github->history, words[3]) : NULL;
    if (!base || !head)
        return refuse(404, "Not Found");
    return (Answer){200, json_pack("{s:s}", "status", head > base ? "ahead" : "behind"), NULL};
}

static json_t *describe_pull(const FakeGithub *github) {
    return json_pack("{s:i, s:{s:s?}}", "number", 7, "head", "sha", github->head);
}

static Answer route(FakeGithub *github, const Asked *asked) {
    const char *line = asked->line;
    if (!asked->has_agent)
        return refuse(403, "A User-Agent is required");
    if (!asked->is_authorised)
        return refuse(401, "Bad credentials");
    if (g_str_equal(line, "GET /user"))
        return github->login ? (Answer){200, json_pack("{s:s}", "login", github->login), NULL}
                             : refuse(403, "Resource not accessible by integration");
    if (g_str_has_prefix(line, "GET " COMMENTS_PATH))
        return list_comments(github, line);
    if (g_str_equal(line, "POST " COMMENTS_PATH) ||
        g_str_has_prefix(line, "PATCH " REPO_PATH "/issues/comments/"))
        return write_comment(github, asked);
    if (g_str_equal(line, "GET " REPO_PATH "/pulls/7"))
        return (Answer){200, describe_pull(github), NULL};
    if (g_str_has_prefix(line, "GET " REPO_PATH "/pulls?"))
        return (Answer){
            200, strstr(line, "head=fork:topic&") ? json_pack("[o]", describe_pull(github)) : json_array(),
            NULL};
    if (g_str_has_prefix(line, "GET " REPO_PATH "/compare/"))
        return compare_commits(github, line);
    return refuse(404, "Not Found");
}

static Answer answer_for(FakeGithub *github, const Asked *asked) {
    g_string_append_printf(github->log, "%s\n", asked->line);
    if (!github->mishaps->len ||
        !g_str_has_prefix(asked->line, g_array_index(github->mishaps, Mishap, 0).request))
        return route(github, asked);
    Mishap mishap = g_array_index(github->mishaps, Mishap, 0);
    g_array_remove_index(github->mishaps, 0);
    if (mishap.is_carried_out)
        json_decref(route(github, asked).body);
    Answer answer =
        mishap.status == 200 ? (Answer){200, json_array(), NULL} : refuse(mishap.status, mishap.message);
    answer.headers = g_strdup(mishap.headers);
    return answer;
}

static Asked read_request(GIOStream *connection) {
    g_autoptr(GDataInputStream) in = g_data_input_stream_new(g_io_stream_get_input_stream(connection));
    g_filter_input_stream_set_close_base_stream(G_FILTER_INPUT_STREAM(in), FALSE);
    g_data_input_stream_set_newline_type(in, G_DATA_STREAM_NEWLINE_TYPE_CR_LF);
    Asked asked = {.line = g_data_input_stream_read_line(in, NULL, NULL, NULL)};
    g_assert_nonnull(asked.line);
    *strrchr(asked.line, ' ') = '\0';
    gint64 length = 0;
    for (gboolean has_more = TRUE; has_more;) {
        g_autofree char *header = g_data_input_stream_read_line(in, NULL, NULL, NULL);
        g_assert_nonnull(header);
        asked.is_authorised |= g_str_equal(header, "Authorization: Bearer " FAKE_TOKEN);
        asked.has_agent |= g_str_has_prefix(header, "User-Agent: ");
        length = number_after(header, "Content-Length: ", length);
        has_more = *header != '\0';
    }
    g_autofree char *body = g_malloc0((gsize)length + 1);
    g_input_stream_read_all(G_INPUT_STREAM(in), body, (gsize)length, NULL, NULL, NULL);
    asked.body = json_loads(body, 0, NULL);
    return asked;
}

static void serve(FakeGithub *github, GIOStream *connection) {
    Asked asked = read_request(connection);
    Answer answer = answer_for(github, &asked);
    g_autofree char *body = json_dumps(answer.body, 0);
    char byte = 0;
    if (answer.status < 0) /* until the client hangs up */
        g_input_stream_read(g_io_stream_get_input_stream(connection), &byte, 1, github->stop, NULL);
    if (answer.status > 0)
        g_output_stream_printf(g_io_stream_get_output_stream(connection), NULL, NULL, NULL,
                               "HTTP/1.1 %d Status\r\nConnection: close\r\nContent-Length: %zu\r\n%s\r\n%s",
                               answer.status, strlen(body), answer.headers ? answer.headers : "", body);
    json_decref(answer.body);
    g_free(answer.headers);
    json_decref(asked.body);
    g_free(asked.line);
}

static gpointer listen_until_stopped(gpointer data) {
    FakeGithub *github = data;
    for (;;) {
        g_autoptr(GSocketConnection) connection =
            g_socket_listener_accept(github->listener, NULL, github->stop, NULL);
        if (!connection)
            return NULL;
        serve(github, G_IO_STREAM(connection));
    }
}

FakeGithub *fake_github_new(void) {
    FakeGithub *github = g_new0(FakeGithub, 1);
    github->comments = json_array();
    github->log = g_string_new(NULL);
    github->mishaps = g_array_new(FALSE, FALSE, sizeof(Mishap));
    github->listener = g_socket_listener_new();
    github->stop = g_cancellable_new();
    g_autoptr(GSocketAddress) any_port = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    g_autoptr(GSocketAddress) bound = NULL;
    g_assert_true(g_socket_listener_add_address(github->listener, any_port, G_SOCKET_TYPE_STREAM,
                                                G_SOCKET_PROTOCOL_TCP, NULL, &bound, NULL));
    github->url =
        g_strdup_printf("http://127.0.0.1:%u", g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound)));
    github->thread = g_thread_new("github", listen_until_stopped, github);
    return github;
}

void fake_github_free(FakeGithub *github) {
    g_cancellable_cancel(github->stop);
    g_thread_join(github->thread);
    g_assert_cmpuint(github->mishaps->len, ==, 0);
    g_object_unref(github->stop);
    g_object_unref(github->listener);
    g_array_unref(github->mishaps);
    g_string_free(github->log, TRUE);
    json_decref(github->comments);
    g_free(github->url);
    g_free(github);
}

void fake_github_serve(const FakeGithub *github, Sandbox *box) {
    sandbox_setenv(box, "GITHUB_API_URL", github->url);
    sandbox_setenv(box, "GITHUB_TOKEN", FAKE_TOKEN);
    sandbox_setenv(box, "GITHUB_REPOSITORY", FAKE_REPO);
}

void fake_github_expect(FakeGithub *github, Mishap mishap) {
    g_array_append_val(github->mishaps, mishap);
}

const char *fake_github_last_of(const FakeGithub *github, size_t count) {
    g_assert_cmpuint(json_array_size(github->comments), ==, count);
    return json_get_text(json_array_get(github->comments, count - 1), "body");
}
