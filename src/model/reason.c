#include "model/reason.h"

#include <math.h>

#include "support/names.h"

#define AS_NAME(id, name) name,
static const char *const KIND_NAMES[] = {REASON_KINDS(AS_NAME) NULL};
static const char *const CAUSE_NAMES[] = {LIKELY_CAUSES(AS_NAME) NULL};

Reason *reason_new(ReasonKind kind) {
    return g_memdup2(&(Reason){.kind = kind, .facts = json_object()}, sizeof(Reason));
}

Reason *with_text(Reason *reason, const char *fact, const char *text) {
    if (text)
        json_object_set_new(reason->facts, fact, json_from_text(text));
    return reason;
}

Reason *with_number(Reason *reason, const char *fact, double number) {
    gboolean is_whole = number == floor(number) && fabs(number) < 0x1p63;
    if (isfinite(number))
        json_object_set_new(reason->facts, fact,
                            is_whole ? json_integer((json_int_t)number) : json_real(number));
    return reason;
}

Reason *reason_quoting(ReasonKind kind, const char *text) {
    return text ? with_text(reason_new(kind), "text", text) : NULL;
}

void reasons_free(Reason *list) {
    for (Reason *next; list; list = next) {
        next = list->next;
        json_decref(list->facts);
        g_free(list);
    }
}

Reason *reasons_copy(const Reason *list) {
    g_autoptr(json_t) json = reasons_to_json(list);
    return reasons_from_json(json, NULL);
}

void reasons_add(Reason **list, Reason *more) {
    while (*list)
        list = &(*list)->next;
    *list = more;
}

const Reason *reasons_find(const Reason *list, ReasonKind kind) {
    while (list && list->kind != kind)
        list = list->next;
    return list;
}

json_t *reasons_to_json(const Reason *list) {
    json_t *array = json_array();
    for (; list; list = list->next) {
        json_t *object = json_pack("{s:s, s:s*}", "kind", KIND_NAMES[list->kind], "cause",
                                   list->cause ? CAUSE_NAMES[list->cause] : NULL);
        json_object_update(object, list->facts);
        json_array_append_new(array, object);
    }
    return array;
}

Reason *reasons_from_json(const json_t *json, const char *text) {
    g_autoptr(Reason) list = NULL;
    for (size_t i = json_array_size(json); i-- > 0;) {
        json_t *object = json_array_get(json, i);
        int kind = names_find(KIND_NAMES, json_get_text(object, "kind"));
        if (kind < 0)
            return reason_quoting(REASON_TEXT, text);
        int cause = names_find(CAUSE_NAMES, json_get_text(object, "cause"));
        list = g_memdup2(&(Reason){(ReasonKind)kind, (LikelyCause)MAX(cause, 0), json_copy(object), list},
                         sizeof *list);
        json_object_del(list->facts, "kind");
        json_object_del(list->facts, "cause");
    }
    return list ? g_steal_pointer(&list) : reason_quoting(REASON_TEXT, text);
}
