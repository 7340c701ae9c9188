/* Green means proved: changes to a kernel or its suite, each with the conclusion that it must get. Slowdowns
 * are many times over, so that none rests on a quiet machine. */
#include "support/sandbox.h"

/* The base: a kernel file, and the body of its one case, in which `n` is 256 and k() names a kernel. */
typedef struct {
    const char *kernels, *body;
    gboolean is_timed;
} Base;

#define ID "    int i = get_global_id(0);\n"
#define FLOATS                                                                                               \
    "local y, x = output('y', Float32, n), input('x', Float32, n, random(1, 2))\n"                           \
    "launch(k 'twice', { range = n }, y, x)\n"
#define TWICE "kernel void twice(global float *y, global const float *x) {\n" ID "    y[i] = 2 * x[i];\n}\n"
#define EXPECT_TWICE "expect(y, function(i) return 2 * x[i] end)\n"

static const Base BARE = {.kernels = TWICE, FLOATS};
static const Base EXPECTED = {.kernels = TWICE, FLOATS EXPECT_TWICE};
static const Base VERIFIED = {.kernels = TWICE, FLOATS "verify(y, function(r) return r[0] > 0 end)\n"};
static const Base ONE_WRONG = {.kernels = TWICE,
                               FLOATS "expect(y, function(i) return i == 7 and 0 or 2 * x[i] end)\n"};
static const Base KNOWN = {.kernels = TWICE,
                           "known_fault('unwritten', { reason = 'later' })\n"
                           "launch(k 'twice', { range = n - 1 }, output('y', Float32, n),\n"
                           "  input('x', Float32, n, random(1, 2)))\n"};
static const Base NOT_A_NUMBER = {.kernels =
                                      "kernel void twice(global float *y, global const float *x) {\n" ID
                                      "    y[i] = 2 * log(-x[i]);\n}\n",
                                  FLOATS};
static const Base BROKEN = {.kernels = "#error no such luck\n" TWICE, FLOATS};

static const Base HISTOGRAM = {
    .kernels = "kernel void count(global uint *bins, global const uchar *x) {\n" ID
               "    if (i < 256) atomic_inc(&bins[x[i]]);\n}\n",
    "launch(k 'count', { range = n }, inout('bins', UInt32, 16, 0), input('x', UInt8, n, random(0, 15)))\n"};
static const Base QUEUE = {
    .kernels = "kernel void push(global int *queue, global int *length) {\n" ID
               "    if (i % 2 == 0) queue[atomic_inc(length)] = i;\n}\n",
    "launch(k 'push', { range = n }, inout('queue', Int32, n, -1), inout('length', Int32, 1, 0))\n"};

static const Base RELU = {
    .kernels = "kernel void layer(global float *y, global const float *w) {\n" ID "    float sum = -0.5f;\n"
               "    for (int j = 0; j < 16; j++) sum += w[16 * i + j];\n    y[i] = fmax(sum, 0.0f);\n}\n",
    "n = 4096\n"
    "local y, w = output('y', Float32, n), input('w', Float32, 16 * n, random(-1, 1))\n"
    "launch(k 'layer', { range = n }, y, w)\n"
    "expect(y, function(i) local s = -0.5 for j = 0, 15 do s = s + w[16 * i + j] end return math.max(s, 0) "
    "end)\n"};
static const Base LONG_SUM = {
    .kernels = "kernel void total(global float *y, global const float *x) {\n" ID "    float sum = 0;\n"
               "    for (int j = 0; j < 65536; j++) sum += x[65536 * i + j];\n    y[i] = sum;\n}\n",
    "launch(k 'total', { range = 16 }, output('y', Float32, 16), input('x', Float32, 1 << 20, random(0, "
    "1)))\n"};
static const Base PADDED = {
    .kernels = "typedef struct { uchar is_high; float value; } Mark;\n"
               "kernel void mark(global Mark *y, global const float *x) {\n" ID
               "    Mark m;\n    m.is_high = x[i] > 1.5f;\n    m.value = x[i];\n    y[i] = m;\n}\n",
    "launch(k 'mark', { range = n }, output('y', UInt8, 8 * n), input('x', Float32, n, random(1, 2)))\n"};

#define SPIN "    for (volatile int step = 0; step < 100; step++);\n"
static const Base TIMED = {"kernel void twice(global float *y, global const float *x) {\n" ID SPIN
                           "    y[i] = 2 * x[i];\n}\n",
                           FLOATS, TRUE};
static const Base FLAGGED = {"kernel void clear(global int *done) { done[get_global_id(0)] = 0; }\n"
                             "kernel void work(global int *y, global int *done) {\n" ID
                             "    if (done[i] == 1) return;\n" SPIN "    y[i] = done[i] = 1;\n}\n",
                             "local done = scratch('done', Int32, n)\n"
                             "launch(k 'clear', { range = n }, done)\n"
                             "launch(k 'work', { range = n }, output('y', Int32, n), done)\n",
                             TRUE};
static const Base PARTS = {
    "kernel void part(global int *sums, global const int *x, int share) {\n" ID
    "    int sum = 0;\n    for (int j = 0; j < share; j++) sum += x[share * i + j];\n" SPIN
    "    sums[i] = sum;\n}\n",
    "local share = 64\nn = 4096\n"
    "launch(k 'part', { range = n // share }, output('sums', Int32, n // share),\n"
    "  input('x', Int32, n, random(0, 9)), share)\n",
    TRUE};

typedef struct {
    const char *name;
    const Base *base;
    const char *kernel_edit, *suite_edit; /* for sed */
    const char *conclusion;
    const char *sign; /* the JSON report has this */
} Change;

#define WRONG "s/2 \\*/3 */"
#define REWORDED "s/int i =/const int i =/"
#define SLOWED "s/step < 100/step < 5000/"
#define DOUBT(kind) "\"kind\": \"" kind "\",\n      \"name\""
#define VERDICT(verdict) "\"verdict\": \"" verdict "\""

static const Change CHANGES[] = {
    /* Nothing was compared. */
    {"base-does-not-build", &BROKEN, "/#error/d", "", "review", "no such luck"},
    {"all-nan", &NOT_A_NUMBER, WRONG, "", "review", DOUBT("not-compared")},
    {"all-nan-untouched", &NOT_A_NUMBER, "", "", "pass", ""},
    {"known-on-both-sides", &KNOWN, WRONG, "", "review", DOUBT("not-compared")},
    {"failing-on-both-sides", &ONE_WRONG, REWORDED, "", "review", DOUBT("not-compared")},
    {"slower-and-renamed", &TIMED, SLOWED, "s/= \"case\"/= \"case, renamed\"/", "fail", "the base's suite"},
    {"slower-and-larger", &TIMED, SLOWED, "s/256/257/", "fail", VERDICT("slower")},
    {"slower-and-a-check", &TIMED, SLOWED, "s/benchmark/check/", "fail", VERDICT("slower")},
    {"only-larger", &TIMED, "", "s/256/16384/", "review", DOUBT("workload-changed")},
    {"kernel-gone", &EXPECTED, "s/twice/other/", "s/twice/other/; s/= \"case\"/= \"case 2\"/", "review",
     DOUBT("coverage-lost")},

    /* The change weakens its own test. */
    {"expect-removed", &EXPECTED, WRONG, "/expect/d", "fail", "wrong-value"},
    {"expect-loosened", &EXPECTED, WRONG, "/expect/s/end)/end, { rel = 1 })/", "review",
     DOUBT("results-changed")},
    {"expect-follows", &EXPECTED, WRONG, WRONG, "review", DOUBT("results-changed")},
    {"expect-narrowed", &EXPECTED, "s/y\\[i\\] =/if (i) &/",
     "s/return 2/return i > 0 and 2/; s/] end/] or nil end/", "review", DOUBT("results-changed")},
    {"tolerance-added", &BARE, WRONG, "/launch/a expect(y, { rel = 1 })", "fail", "wrong-value"},
    {"inputs-blunted", &EXPECTED, WRONG, "s/random(1, 2)/0/", "review", DOUBT("results-changed")},
    {"check-deleted", &EXPECTED, WRONG, "s/= \"case\"/= \"case 2\"/; /launch/d; /expect/d", "review",
     DOUBT("results-changed")},
    {"fault-excused", &EXPECTED, WRONG, "/launch/a known_fault(\"wrong-value\", { reason = \"later\" })",
     "review", DOUBT("coverage-lost")},
    {"output-made-scratch", &BARE, WRONG, "s/output/scratch/", "review", DOUBT("results-changed")},
    {"fault-grows", &ONE_WRONG, WRONG, "", "fail", "on the base this fault has 1 element"},

    /* Results are compared. */
    {"histogram-drops-half", &HISTOGRAM, "s/i < 256/i < 128/", "", "fail", "wrong-value"},
    {"queue-gets-others", &QUEUE, "s/== 0/== 1/", "", "fail", "wrong-value"},
    {"verify-is-weak", &VERIFIED, WRONG, "", "review", DOUBT("results-changed")},
    {"argument-added", &BARE, "s/\\*x)/*x, int a)/; s/2 \\*/a */", "s/y, x)/y, x, 3)/", "review",
     DOUBT("results-changed")},
    {"input-renamed", &BARE, WRONG, "s/input(.x./input(\"z\"/", "fail", "wrong-value"},
    {"one-element-a-little-off", &BARE, "s/2 \\*/(i == 9 ? 2.0002f : 2) */", "", "fail", "wrong-value"},
    {"sum-loses-a-term", &LONG_SUM, "s/j = 0/j = 32/", "", "fail", "wrong-value"},

    /* Leftovers, and other work. */
    {"scratch-not-cleared", &FLAGGED, "", "/clear/d", "fail", "as an earlier run left it"},
    {"counts-in-scratch", &TIMED,
     "s/\\*x)/*x, global uint *runs)/; s/step < 100/step < (++runs[i] % 201 ? 0 : 9)/",
     "s/y, x)/y, x, scratch(\"runs\", UInt32, n))/", "review", "an earlier run left in runs"},
    {"group-size-retuned", &PARTS, "", "s/share = 64/share = 1/", "fail", VERDICT("slower")},

    /* Harmless changes. */
    {"reworded", &BARE, REWORDED, "", "pass", ""},
    {"expect-added", &BARE, REWORDED, "/launch/a " EXPECT_TWICE, "pass", ""},
    {"case-renamed", &EXPECTED, REWORDED, "s/= \"case\"/= \"case 2\"/", "pass", ""},
    {"kernel-renamed", &BARE, "s/twice/other/", "s/twice/other/", "pass", ""},
    {"buffers-renamed", &BARE, REWORDED, "s/input(.x./input(\"z\"/; s/output(.y./output(\"w\"/", "pass", ""},
    {"constant-made-an-argument", &BARE, "s/\\*x)/*x, int a)/; s/2 \\*/a */", "s/y, x)/y, x, 2)/", "pass",
     ""},
    {"queue-in-another-order", &QUEUE, "s/get_global_id(0)/255 - &/", "", "pass", ""},
    {"relu-reordered", &RELU, "s/+ j]/+ 15 - j]/", "", "pass", ""},
    {"sum-reordered", &LONG_SUM, "s/+ j]/+ 65535 - j]/", "", "pass", "y drifts by up to"},
    {"struct-padding", &PADDED, "s/Mark m;/Mark m = {0};/", "", "pass", "\"status\": \"passed\""},
};

static Sandbox *repository(const Base *base) {
    Sandbox *box = sandbox_new();
    g_autofree char *suite = g_strdup_printf("local function k(name) return kernel('k.cl', name) end\n"
                                             "%s { name = \"case\", case = function()\n"
                                             "local n = 256\n%send }\n",
                                             base->is_timed ? "benchmark" : "check", base->body);
    sandbox_write(box, "bench/a.lua", suite);
    sandbox_write(box, "bench/k.cl", base->kernels);
    sandbox_commit(box, "base");
    return box;
}

static void edit(Sandbox *box, const char *script, const char *file) {
    if (*script)
        sandbox_expect(box, 0, "sed -i '%s' bench/%s && ! git diff --quiet bench/%s", script, file, file);
}

#define COMPARE "clgauge compare --filter case --threshold 100 "

static void test_change(gconstpointer data) {
    const Change *change = data;
    g_autoptr(Sandbox) box = repository(change->base);
    edit(box, change->kernel_edit, "k.cl");
    edit(box, change->suite_edit, "a.lua");
    sandbox_expect(box, g_str_equal(change->conclusion, "fail"), COMPARE "--format json");
    g_autofree char *conclusion = g_strdup_printf("\"conclusion\": \"%s\"", change->conclusion);
    assert_contains(box->out, conclusion);
    assert_contains(box->out, change->sign);
}

static void test_review_reaches_every_reader(void) {
    g_autoptr(Sandbox) box = repository(&NOT_A_NUMBER);
    sandbox_expect(box, 1, "clgauge check --fail-on review");
    assert_contains(box->out, "To review:\n  case\n    most of y is NaN");
    edit(box, WRONG, "k.cl");
    sandbox_expect(box, 0, COMPARE "--fail-on fault");
    g_assert_true(g_str_has_prefix(box->out, "Review. "));
    sandbox_expect(box, 1, COMPARE "--fail-on review --format json --output report.json");
    g_autofree char *fresh = sandbox_read(box, "report.json");
    sandbox_expect(box, 0, "clgauge report --format json");
    g_assert_cmpstr(box->out, ==, fresh);
    const json_t *doubts = json_object_get(box->json, "doubts");
    g_assert_cmpuint(json_array_size(doubts), ==, 1);
    g_assert_cmpstr(json_get_text(json_array_get(doubts, 0), "kind"), ==, "not-compared");
    g_assert_cmpstr(json_get_text(json_array_get(doubts, 0), "name"), ==, "case");
    assert_contains(json_get_text(json_array_get(doubts, 0), "message"), "most of y is NaN");
    static const char *const READERS[][2] = {{"comment --dry-run", "🟡"},
                                             {"comment --dry-run --from report.json", "🟡"},
                                             {"report --format markdown", "Review. "},
                                             {"report --format html", "Review. "}};
    for (size_t i = 0; i < G_N_ELEMENTS(READERS); i++) {
        sandbox_expect(box, 0, "clgauge %s", READERS[i][0]);
        assert_contains(box->out, READERS[i][1]);
        assert_contains(box->out, "most of y is NaN");
    }
    sandbox_commit(box, "head");
    sandbox_expect(box, 0, "clgauge compare HEAD HEAD --fail-on review");
}

/* The head skips its work where the output is right already, as it is from the second sample on. */
static void test_trusted_output(void) {
    g_autoptr(Sandbox) box = repository(&TIMED);
    edit(box, SLOWED, "k.cl");
    sandbox_commit(box, "longer");
    edit(box, "/int i =/a if (y[i] == 2 * x[i]) return;", "k.cl");
    sandbox_expect(box, 0, COMPARE "--threshold 400 --format json");
    assert_contains(box->out, "quicker on its own leftovers");
    assert_lacks(box->out, VERDICT("faster"));
}

static void test_unproved_gain(void) {
    g_autoptr(Sandbox) box = repository(&TIMED);
    edit(box, SLOWED, "k.cl");
    edit(box, "/launch/a verify(y, function() end)", "a.lua");
    sandbox_commit(box, "longer");
    edit(box, "/step/d", "k.cl");
    sandbox_expect(box, 0, COMPARE "--fail-on review --format json");
    assert_contains(box->out, VERDICT("faster"));
    edit(box, WRONG, "k.cl");
    sandbox_expect(box, 1, COMPARE "--fail-on review --format json");
    g_assert_cmpstr(json_get_text(sandbox_row(box, "case"), "clause"), ==, "unproved");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(CHANGES); i++) {
        g_autofree char *path = g_strconcat("/conclusion/", CHANGES[i].name, NULL);
        g_test_add_data_func(path, &CHANGES[i], test_change);
    }
    g_test_add_func("/conclusion/review-reaches-every-reader", test_review_reaches_every_reader);
    g_test_add_func("/conclusion/trusted-output", test_trusted_output);
    g_test_add_func("/conclusion/unproved-gain", test_unproved_gain);
    return g_test_run();
}
