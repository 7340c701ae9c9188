#include "protocol/messages.h"

#define FIELD(Message, form, member)                                                                         \
    { #member, FORM_##form, offsetof(Message, member) }
#define G(form, member) FIELD(Greeting, form, member)
#define Q(form, member) FIELD(Question, form, member)
#define A(form, member) FIELD(Answer, form, member)
#define SAMPLES(side, metric) FIELD(Round, NUMBERS, samples_ns[side][metric])

/* clang-format off */
#define SIDE_FIELDS(s) \
    G(TEXT, setup.sides[s].source.root), G(TEXT, setup.sides[s].source.suite_root), \
    G(TEXTS, setup.sides[s].source.paths), G(TEXT, setup.sides[s].options), G(TEXT, setup.sides[s].device)

const MessageField GREETING_FIELDS[] = {
    G(WHOLE, side), SIDE_FIELDS(SIDE_BASE), SIDE_FIELDS(SIDE_HEAD), G(TEXTS, setup.axes), G(TEXT, setup.stash),
    G(REAL, setup.timeout_s), G(WHOLE, setup.is_split), G(WHOLE, setup.same_suite), G(WHOLE, setup.evict),
    {0}};

const MessageField QUESTION_FIELDS[] = {
    Q(WHOLE, topic), Q(WHOLE, side), Q(TEXT, name), Q(WHOLE, count), Q(WHOLE, is_led),
    Q(WHOLE, check.tight_alignment), Q(WHOLE, check.probe_level), Q(WHOLE, check.is_paired),
    Q(WHOLE, check.will_time), Q(WHOLE, check.same_launches), Q(WHOLE, resets),
    Q(WHOLE, check.may_vary[SIDE_BASE]), Q(WHOLE, check.may_vary[SIDE_HEAD]),
    Q(WHOLE, visit.sides[SIDE_BASE]), Q(WHOLE, visit.sides[SIDE_HEAD]), Q(REAL, visit.seconds),
    Q(WHOLE, visit.long_blocks), Q(WHOLE, visit.seed),
    Q(WHOLE, simulation.scope), Q(WHOLE, simulation.finds_races), Q(WHOLE, simulation.tracks_values),
    Q(WHOLE, simulation.sets_variables), Q(WHOLE, simulation.is_first), Q(WHOLE, simulation.step),
    Q(WHOLE, simulation.is_fed), Q(WHOLE, simulation.unset_buffers), Q(WHOLE, simulation.wants_results),
    Q(REAL, simulation.seconds), Q(TEXT, simulation.macros), Q(WHOLE, simulation.watches_shuffles),
    Q(TEXTS, load.built), Q(TEXTS, load.launched),
    {0}};

const MessageField ANSWER_FIELDS[] = {
    A(TEXT, error), A(WHOLE, error_code), A(JSON, json), A(TEXT, text), A(TEXT, build_error), A(WHOLE, is_unfit),
    A(TEXT, digest),
    A(CHECK, check), A(WHOLE, read_late), A(ROUND, round),
    A(WHOLE, caveats.is_unchanged), A(WHOLE, caveats.is_unproved), A(WHOLE, caveats.does_other_work),
    A(WHOLE, caveats.is_larger), A(WHOLE, was_compared),
    A(WHOLE, has_open_results), A(WHOLE, was_seen_to_vary),
    A(WHOLE, simulated.is_steady), A(WHOLE, simulated.saw_shuffle),
    A(WHOLE, simulated.saw_fence), A(REAL, simulated.seconds), A(TEXT, simulated.results),
    A(REAL, timer.tick_ns), A(REAL, timer.stated_ns), A(WHOLE, timer.is_off_rate), A(WHOLE, timer.is_led),
    A(REAL, load.started_ns), A(TEXTS, load.phases), A(NUMBERS, load.phases_ns), A(TEXTS, load.unbuilt),
    {0}};

static const MessageField ROUND_FIELDS[] = {
    FIELD(Round, WHOLE, block), SAMPLES(SIDE_BASE, METRIC_DEVICE), SAMPLES(SIDE_BASE, METRIC_WALL),
    SAMPLES(SIDE_HEAD, METRIC_DEVICE), SAMPLES(SIDE_HEAD, METRIC_WALL),
    {0}};
/* clang-format on */

/* Paths need not be UTF-8, which FORM_JSON demands, so texts travel escaped. */
static json_t *pack_text(const char *text) {
    g_autofree char *escaped = g_strescape(text, NULL);
    return json_string_nocheck(escaped);
}

/* NULL for a pointer that is not set. Both ends are one build, so a list of numbers travels as its bytes. */
static json_t *pack(FieldForm form, const void *field) {
    if (form == FORM_WHOLE || form == FORM_REAL)
        return form == FORM_WHOLE ? json_integer(*(const guint *)field)
                                  : json_from_number(*(const double *)field);
    void *value = *(void *const *)field;
    if (!value || form == FORM_JSON)
        return json_incref(value);
    if (form == FORM_TEXTS) {
        json_t *list = json_array();
        for (char **text = value; *text; text++)
            json_array_append_new(list, pack_text(*text));
        return list;
    }
    if (form == FORM_NUMBERS) {
        const GArray *numbers = value;
        g_autofree char *text = g_base64_encode((const guchar *)numbers->data, numbers->len * sizeof(double));
        return json_string_nocheck(text);
    }
    return form == FORM_TEXT    ? pack_text(value)
           : form == FORM_CHECK ? check_to_json(value)
                                : message_pack(ROUND_FIELDS, value);
}

json_t *message_pack(const MessageField *fields, const void *message) {
    json_t *json = json_object();
    for (; fields->key; fields++)
        json_object_set_new(json, fields->key, pack(fields->form, (const char *)message + fields->offset));
    return json;
}

static void *unpack_pointer(FieldForm form, json_t *json, void *old) {
    if (form == FORM_TEXTS) {
        char **texts = g_new0(char *, json_array_size(json) + 1);
        for (size_t i = 0; i < json_array_size(json); i++)
            texts[i] = unpack_pointer(FORM_TEXT, json_array_get(json, i), NULL);
        return texts;
    }
    if (form == FORM_NUMBERS) {
        gsize size = 0;
        g_autofree guchar *bytes = g_base64_decode(json_string_value(json), &size);
        return g_array_append_vals(old ? old : g_array_new(FALSE, FALSE, sizeof(double)), bytes,
                                   (guint)(size / sizeof(double)));
    }
    if (form == FORM_ROUND) {
        Round *round = round_new(0);
        message_unpack(ROUND_FIELDS, json, round);
        return round;
    }
    if (form == FORM_TEXT)
        return g_strcompress(json_string_value(json));
    return form == FORM_CHECK ? (void *)check_from_json(json, NULL) : json_incref(json);
}

void message_unpack(const MessageField *fields, const json_t *json, void *message) {
    for (; fields->key; fields++) {
        void *field = (char *)message + fields->offset;
        json_t *value = json_object_get(json, fields->key);
        if (fields->form == FORM_WHOLE)
            *(guint *)field = (guint)json_integer_value(value);
        else if (fields->form == FORM_REAL)
            *(double *)field = json_number_value(value);
        else if (value)
            *(void **)field = unpack_pointer(fields->form, value, *(void **)field);
    }
}

void message_clear(const MessageField *fields, void *message) {
    static const GDestroyNotify FREES[] = {[FORM_TEXT] = g_free,
                                           [FORM_TEXTS] = (GDestroyNotify)g_strfreev,
                                           [FORM_JSON] = (GDestroyNotify)json_decref,
                                           [FORM_NUMBERS] = (GDestroyNotify)g_array_unref,
                                           [FORM_CHECK] = (GDestroyNotify)check_free,
                                           [FORM_ROUND] = (GDestroyNotify)round_free};
    for (; fields->key; fields++)
        if (FREES[fields->form])
            g_clear_pointer((void **)((char *)message + fields->offset), FREES[fields->form]);
}

void answer_clear(Answer *answer) {
    message_clear(ANSWER_FIELDS, answer);
}
