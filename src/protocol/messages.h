/* All that clgauge and a worker say to each other. A worker gets a Greeting, then an Answer is given to each
 * Question. The sender of a message only lends what it points to; the receiver owns a copy. */
#pragma once

#include "protocol/excerpt.h"
#include "schedule/timer.h"
#include "schedule/visit.h"
#include "suite/suite.h"

typedef struct {
    SuiteSource source;             /* `root` is NULL where there is no such side */
    const char *options;            /* extra build options, or NULL */
    const char *device;             /* as --device takes it, or NULL */
    const char *const *environment; /* K=V entries, or NULL; it is applied, and not sent */
} SideSetup;

typedef struct {
    SideSetup sides[SIDE_COUNT];
    const char *const *axes; /* as --axis takes them, or NULL */
    const char *stash;       /* a folder, or NULL */
    double timeout_s;
    gboolean is_split;   /* the sides differ in device or environment, so that no process can serve both */
    gboolean same_suite; /* the sides' Lua gives the same values */
    gboolean evict;
    const char *const *wrapper; /* a command line to start the worker under, or NULL; it is not sent */
} Setup;

typedef struct {
    Setup setup;
    Side side; /* whose device to open */
} Greeting;

/* Each names the fields that it uses, and those of its answer. */
typedef enum {
    ASK_DEVICES,   /* -> json: a list of descriptions */
    ASK_OPEN,      /* -> json: the description of the worker's own device */
    ASK_CHECK,     /* name, side, check -> check, and the fields from there to `was_seen_to_vary` */
    ASK_PORTRAIT,  /* name, side -> text: the macros for the simulator; digest */
    ASK_VARIATION, /* name, side, simulation.macros -> simulated.is_steady */
    ASK_FEED,      /* name, side, simulation: stashes a launch's inputs for the simulator */
    ASK_SIMULATE,  /* name, side, simulation -> simulated */
    ASK_VISIT,     /* name, visit; `side` is built first -> round, timer */
    ASK_TAKE,      /* name, side, count, is_led -> round, timer: one block, where the sides are split */
    ASK_RESULTS,   /* name, side -> check: whether a timed sample gives the results that were checked */
    ASK_LOAD,      /* side, load -> load */
    ASK_OUTLINE,   /* name, side -> text, and json: its program's kernels, or else build_error and is_unfit */
    ASK_COUNT
} Topic;

/* How far kernels may be altered for a probe. A compiler that fails on one level gets the next. */
typedef enum { PROBE_UNOPTIMISED, PROBE_OPTIMISED, PROBE_NONE } ProbeLevel;

typedef struct {
    guint tight_alignment; /* of the run in which buffers end at their guard; 0 leaves that run out */
    ProbeLevel probe_level;
    gboolean is_paired; /* the base keeps its results, and the head is held to them */
    gboolean will_time;
    gboolean same_launches;        /* the sides launch the same, unless their fill functions differ */
    gboolean may_vary[SIDE_COUNT]; /* its kernels use what may rightly give other results each time */
} CheckOrder;

/* One launch of a simulation. The fields before `is_first` are the same for all its launches. */
typedef struct {
    Scope scope;
    gboolean finds_races, tracks_values, watches_shuffles;
    gboolean sets_variables; /* private variables start with a pattern in place of zeros, and count as set */
    const char *macros;      /* a prelude, or NULL */
    gboolean is_first;       /* nothing is kept from earlier questions */
    guint step;
    gboolean is_fed;     /* the real device has stashed inputs */
    guint unset_buffers; /* those, by buffer_bit(), whose unset elements stay so when they are fed */
    gboolean wants_results;
    double seconds; /* of processor time; 0 for no limit */
} SimulationOrder;

static inline guint buffer_bit(const Buffer *buffer) {
    return 1U << buffer->position % 32;
}

typedef struct {
    Topic topic;
    Side side;
    const char *name;
    CheckOrder check;
    SimulationOrder simulation;
    VisitOrder visit;
    guint count;
    gboolean is_led;
    gboolean resets; /* for a visit or a block: output and scratch buffers are poisoned before each sample */
    struct {
        const char *const *built, *const *launched; /* cases whose programs to build, and to launch once */
    } load;
} Question;

/* The kinds of a kernel's parameters, which an outline gives by number. */
typedef enum {
    PARAMETER_POINTER, /* to global or constant memory */
    PARAMETER_LOCAL,
    PARAMETER_SCALAR,
    PARAMETER_AGGREGATE, /* a struct or vector by value */
    PARAMETER_IMAGE,
    PARAMETER_SAMPLER,
    PARAMETER_UNSUPPORTED, /* a pipe, a queue, or a depth or multi-sample image */
    PARAMETER_UNKNOWN,     /* the runtime does not say */
} ParameterKind;

typedef struct {
    char *error; /* why there is no answer, with its ErrorCode; else NULL */
    guint error_code;
    json_t *json;
    Check *check;
    gboolean was_compared; /* with the base, which gave the caveats */
    Caveats caveats;
    gboolean read_late; /* a fill, `expect` or `verify` read a file that the suite had not read before */
    gboolean has_open_results; /* some elements of the results, or their padding, may hold anything */
    gboolean was_seen_to_vary;
    struct {
        gboolean saw_fence, saw_shuffle, is_steady;
        double seconds; /* of processor time */
        char *results;  /* a digest of the launch's result buffers, where it was wanted */
    } simulated;
    Round *round;
    Timer timer;
    struct {
        double started_ns; /* on the monotonic clock */
        char **phases;
        GArray *phases_ns; /* double */
        char **unbuilt;    /* the digests of the programs that did not build */
    } load;
    char *text, *build_error, *digest;
    gboolean is_unfit; /* the build failed for something that the device lacks */
} Answer;

void answer_clear(Answer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Answer, answer_clear)

typedef enum {
    FORM_WHOLE,
    FORM_REAL,
    FORM_TEXT,
    FORM_TEXTS,
    FORM_JSON,
    FORM_NUMBERS,
    FORM_CHECK,
    FORM_ROUND
} FieldForm;

typedef struct {
    const char *key; /* NULL ends a list */
    FieldForm form;
    size_t offset;
} MessageField;

extern const MessageField GREETING_FIELDS[], QUESTION_FIELDS[], ANSWER_FIELDS[];

/* A new reference. */
json_t *message_pack(const MessageField *fields, const void *message);
/* Fills a struct that was zeroed. */
void message_unpack(const MessageField *fields, const json_t *json, void *message);
/* Frees what message_unpack() made. */
void message_clear(const MessageField *fields, void *message);

static inline gboolean description_is_cpu(const json_t *description) {
    return g_strcmp0(json_get_text(description, "type"), "cpu") == 0;
}
