#include "forge/http.h"

#include <curl/curl.h>
#include <gio/gio.h>
#include <string.h>

/* Even a full page of the longest possible comments is smaller than this. */
enum { LARGEST_BODY = 64 << 20 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURL, curl_easy_cleanup)

static size_t take_body(char *data, size_t size, size_t count, void *user) {
    GString *body = user;
    g_string_append_len(body, data, (gssize)(size * count));
    return body->len <= LARGEST_BODY ? size * count : 0;
}

static size_t take_header(char *data, size_t size, size_t count, void *headers) {
    g_autofree char *line = g_strndup(data, size * count);
    char *colon = strchr(line, ':');
    if (colon)
        g_hash_table_insert(headers, g_ascii_strdown(line, colon - line), g_strdup(g_strstrip(colon + 1)));
    return size * count;
}

Response *http_send(const char *method, const char *url, const char *const *lines, const char *body,
                    double timeout_s) {
    Response *response = g_new0(Response, 1);
    response->headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    response->body = g_string_new(NULL);
    struct curl_slist *headers = NULL;
    for (; *lines; lines++)
        headers = curl_slist_append(headers, *lines);
    g_autoptr(CURL) curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "clgauge/" CLGAUGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)MAX(timeout_s * 1000, 1));
    if (body)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);
    if (url_is_loopback(url))
        curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, response->body);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, take_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, response->headers);
    CURLcode code = curl_easy_perform(curl);
    if (code == CURLE_OK)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response->status);
    else
        g_string_assign(response->body, curl_easy_strerror(code));
    curl_slist_free_all(headers);
    return response;
}

void response_free(Response *response) {
    g_hash_table_unref(response->headers);
    g_string_free(response->body, TRUE);
    g_free(response);
}

const char *response_header(const Response *response, const char *name) {
    return g_hash_table_lookup(response->headers, name);
}

/* This uses libcurl's own parser, so that the host that is checked is the host that is called. */
static char *part_of(const char *url, CURLUPart which) {
    CURLU *parsed = curl_url();
    char *part = NULL;
    if (curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK)
        curl_url_get(parsed, which, &part, CURLU_DEFAULT_PORT);
    char *lower = g_ascii_strdown(part ? part : "", -1);
    curl_free(part);
    curl_url_cleanup(parsed);
    return lower;
}

gboolean url_is_loopback(const char *url) {
    g_autofree char *host = part_of(url, CURLUPART_HOST);
    g_autoptr(GInetAddress) address = g_inet_address_new_from_string(host);
    return g_str_equal(host, "localhost") || g_str_equal(host, "[::1]") ||
           (address && g_inet_address_get_is_loopback(address));
}

gboolean url_has_same_origin(const char *a, const char *b) {
    static const CURLUPart PARTS[] = {CURLUPART_SCHEME, CURLUPART_HOST, CURLUPART_PORT};
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        g_autofree char *x = part_of(a, PARTS[i]);
        g_autofree char *y = part_of(b, PARTS[i]);
        if (!*x || !g_str_equal(x, y))
            return FALSE;
    }
    return TRUE;
}
