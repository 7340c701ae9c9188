#include "report/wording.h"

#include <string.h>

/* In a template, {name} is a fact, and {name|one|many} is one of two words, by whether that fact is 1. A part
 * between < and > is left out where one of its facts is missing. */
#define SIZES                                                                                                \
    "<: the launch has {items} work-item{items||s}; {culprit} has {size} element{size||s}>"                  \
    "<: the launch has {items} work-item{items||s}; {culprit} has {pixels} pixels>"
#define PIXEL "< (x {x}><, y {y}><, z {z}><, layer {layer}><, channel {channel})>"
#define SOURCE_LINE "<, on line {line} of the kernel's source><, on line {header_line} of a header>"
#define OUTSIDE "outside <the slice of {slice_count} from {slice_first} in >{culprit}"
#define ELEMENTS_ARE(what)                                                                                   \
    "<after {launch}, >{count} of {buffer}'s {elements} element{elements||s} {count|is|are} " what           \
    ", first {buffer}[{index}]<{field}>" PIXEL
#define FOLLOWS(when) ELEMENTS_ARE("different when " when) ": found {found}, otherwise {expected}"
#define LIKELY ".\nLikely cause: "
#define NOT_CLEARED LIKELY "it is read before it is written; clear it in a kernel, or declare it with inout()"
#define WHO "<at {file}:{line}, ><work-item {item} of >{launch}"
#define WHERE "< ({file}:{line})>"
#define TOLERANCES                                                                                           \
    "<. It would pass with { abs = {abs} }><, { rel = {rel} }>< or { ulp = {ulp} }>"                         \
    "<. No tolerance would pass: {non_finite|a value is|some values are} NaN or infinite>"

static const char *const TEMPLATES[REASON_KIND_COUNT] = {
    [REASON_WORKLOAD_CHANGED] = "workload changed",
    [REASON_TOO_SMALL] = "differs by less than {ns} ns",
    [REASON_BY_MEANS] = "some launches only: the ratio is of the means",
    [REASON_COARSE_TIMER] = "too short for the device's timer, which has steps of {ns} ns; try --metric wall",
    [REASON_NO_TIMESTAMPS] = "the driver's timestamps make no sense; use --metric wall",
    [REASON_UNSAFE_TO_TIME] = "not timed, since it has a known or expected fault",
    [REASON_LAUNCHES] = "<{head_fewest}–>{head} launch{head||es}",
    [REASON_LAUNCHES_CHANGED] = "launches changed from <{base_fewest}–>{base} to <{head_fewest}–>{head}",
    [REASON_NOT_AWAITED] = "without those that the program did not wait for",
    [REASON_NO_LAUNCH] = "no kernel was launched",
    [REASON_WARM_UP_ONLY] = "launched in the warm-up only",
    [REASON_TOO_MANY_KERNELS] = "it has more kernels than can get rows",
    [REASON_OWN_DEVICE] = "the program picks its own device",
    [REASON_NOTHING_TO_LOAD] = "no benchmark can be loaded on every side",
    [REASON_PARTLY_LOADED] = "without the programs that do not build",
    [REASON_NOT_LOADED] = "the programs do not load",
    [REASON_PHASE_MOVED] = "most of all in {phase}",
    [REASON_RESULTS_CHANGED] = "its results changed",
    [REASON_UNPROVED_GAIN] = "it takes less time, but its results were not shown to be the base's",
    [REASON_UNDECIDED] = "it may well be slower; a larger --budget can tell",
    [REASON_BY_BASE_SUITE] = "timed with the base's suite, since the head's no longer covers it",
    [REASON_TIMES_INCOMPLETE] = "the sides' times do not cover the same launches",

    [REASON_DRIFT] = "{buffer} drifts by up to {size} of its size, which its tolerance or rounding allows",
    [REASON_KEEPS_STATE] =
        "what {buffer} holds after a run depends on the run before, so it is reset before each sample",
    [REASON_TIME_FOLLOWS_LEFTOVERS] =
        "it is quicker on its own leftovers, so its buffers are reset before each sample",
    [REASON_NEW_LEFTOVERS] =
        "the head reads what an earlier run left in {buffer}, so in real use its time may not be the one "
        "measured. Clear it in a launch, or declare it with inout()",
    [REASON_OTHER_RESULTS] = ELEMENTS_ARE("not the base's") ": found {found}, the base has {expected}",
    [REASON_RESULTS_VARY] = "{buffer} varies from run to run on the base, so the head's could not be "
                            "compared; give it a verify()",
    [REASON_NOT_FINITE] =
        "most of {buffer} is NaN or infinite, which proves nothing; give the case other inputs",
    [REASON_OTHER_INPUTS] = "the sides have other inputs",
    [REASON_OTHER_BUFFER] = "the head has no result like the base's {buffer}",
    [REASON_TIMES_LESS] = "the head leaves more launches out of the time",
    [REASON_OTHER_COMMAND] = "the sides run other command lines",
    [REASON_BASE_DID_NOT_RUN] = "the base does not run, so nothing was compared. Its fault is {fault}",
    [REASON_FAILS_EITHER_WAY] = "it changed and fails on both sides, so nothing was compared",
    [REASON_NEWLY_EXCUSED] = "the head's suite excuses a fault that is new or has grown, {fault}",
    [REASON_FAILS_BASE_SUITE] = "the head's kernels fail the base's suite< with {fault}>",
    [REASON_NO_LONGER_FITS] =
        "the head's suite no longer covers the base's case, and that cannot run on the head's files",
    [REASON_SHARDS_MISSING] = "some shards are missing",
    [REASON_NOTHING_RAN] = "no case could be run",

    [REASON_NO_HOST_MEMORY] =
        "the host ran out of memory; use smaller buffers, or raise its limit (ulimit -v)",
    [REASON_NO_OPENCL] =
        "the layer saw no OpenCL build, launch or transfer in the program. Give it arguments "
        "that make it use OpenCL, and see that no wrapper clears its environment",
    [REASON_CONTROL_MISSED] =
        "the expected fault was not found: {fault}< in {buffer}><, index {index}><, count {count}>",
    [REASON_CONTROL_NEEDS_DEEP] = "finding this {fault} fault takes --deep",
    [REASON_CONTROL_UNSIMULATED] =
        "finding this {fault} fault takes Oclgrind, which is missing or fails on the case",

    [REASON_NO_GUARD_PAGES] =
        "guard pages: only CPU devices have them; a stray read shows where it changes a result",
    [REASON_GUARD_NOT_TIGHT] =
        "guard pages: a read just past the end is unseen where buffers need their alignment",
    [REASON_NO_EXPECTATION] =
        "values of {buffer}: it has no expect or verify<{unchanged|, and no launch changes it|}>"
        "<{not_finite|, and most of what is written is NaN or infinite|}>",
    [REASON_ORDER_UNCONFIRMED] = "work-item order: a difference could not be confirmed without optimisation",
    [REASON_ORDER_UNSTEADY] = "work-item order: the results are already unsteady",
    [REASON_ORDER_MAY_VARY] =
        "work-item order: atomics, sub-group and work-group functions may vary by right",
    [REASON_ORDER_RENAMED] = "work-item order: the source has macros of its own for the work-item functions",
    [REASON_IMAGES_NO_SOURCE] = "bounds of images: a SPIR-V program has no source to alter",
    [REASON_IMAGES_UNBUILT] = "bounds of images: the runtime fails on the altered kernels",
    [REASON_IMAGES_NO_LOG] = "bounds of images: the device is no CPU, and lacks shared virtual memory",
    [REASON_SLICES_SHARED] =
        "bounds of slices that share elements: the case fails on separate copies of them",
    [REASON_LAYOUT_HIDDEN] = "layout of structs: the compiler cannot be asked about the kernel's types",
    [REASON_ORDER_UNBUILT] = "work-item order: the runtime fails on the altered kernels",
    [REASON_ORDER_NO_SOURCE] = "work-item order: a SPIR-V program has no source to alter",
    [REASON_UNOPTIMISED_NO_SOURCE] =
        "reads that the optimiser hides: a SPIR-V program has no source to alter",
    [REASON_SIMULATOR_NO_SOURCE] = "Oclgrind: it does not run SPIR-V",
    [REASON_SIMULATOR_FAILED] = "Oclgrind: {error}",
    [REASON_SIMULATOR_NO_VALUES] = "Oclgrind: unset values in local memory, since it cannot track them here",
    [REASON_SIMULATOR_MISSING] = "Oclgrind: it is not installed (apt install oclgrind)",
    [REASON_SIMULATOR_CUT_SHORT] =
        "Oclgrind: a part of the edges, for which there was no time; --deep runs all",
    [REASON_SIMULATOR_OTHER_BRANCHES] =
        "Oclgrind: the #if branches for this device, which it cannot run; it took the others",
    [REASON_SIMULATOR_TOO_LARGE] =
        "Oclgrind: races after a read from a distant part of a large buffer; a smaller case would show them",
    [REASON_NO_LONGER_SIMULATED] = "Oclgrind runs the base but not the head, whose local and private memory, "
                                   "barriers and updates went unchecked",
    [REASON_SIMULATOR_NO_FENCES] =
        "Oclgrind: races between groups or under a lock, since it takes no account of fences",
    [REASON_SIMULATOR_NO_PROGRAMS] = "oclgrind: it does not run whole programs",

    [REASON_STRAY_WRITE] =
        "{launch} writes {count} element{count||s} " OUTSIDE ", first {culprit}[{index}]< = {found}>" WHERE,
    [REASON_STRAY_READ] = "{launch} reads " OUTSIDE ", first at {culprit}[{index}]" WHERE,
    [REASON_OUTSIDE_IMAGE] = "{launch} {writes|writes|reads} <{count} pixel{count||s} >outside {culprit}, "
                             "first at (x {x}<, y {y}><, z {z}><, layer {layer}>)" SOURCE_LINE,
    [REASON_WRONG_IMAGE_FUNCTION] =
        "{launch} calls {writes|write|read}_image{used} on {culprit}" SOURCE_LINE
        ", but channels of {normalized|normalized |}{type} take {writes|write|read}_image{suited}" LIKELY
        "a wrong format in the suite",
    [REASON_RUNAWAY] = "stopped while {activity}: it runs on and on outside {buffer}, first at "
                       "{buffer}[{index}]" WHERE LIKELY "a loop without a bound, or a wrong stride",
    [REASON_UNWRITTEN] = ELEMENTS_ARE("unwritten") "< and last {buffer}[{last}]>"
                                                   "<; the first was expected to be {expected}>",
    [REASON_UNEXPECTED] = ELEMENTS_ARE("wrong") ": found {found}, expected {expected}",
    [REASON_UNLIKE_BASE] = ELEMENTS_ARE("wrong") ": found {found}, the base has {expected}",
    [REASON_REJECTED] = "<after {launch}, >verify rejects {buffer}: {objection}",
    [REASON_INPUT_CHANGED] = ELEMENTS_ARE("changed") ": found {found}, it was {expected}" LIKELY
                                                     "arguments in the wrong order, or a kernel that works "
                                                     "in place, whose buffer should be declared with inout()",
    [REASON_FOLLOWS_POISON] = FOLLOWS("{culprit} starts with other contents") NOT_CLEARED,
    [REASON_FOLLOWS_CANARIES] =
        FOLLOWS("the memory around {culprit} holds other values") LIKELY "a read outside the buffer" SIZES,
    [REASON_FOLLOWS_LEFTOVERS] = FOLLOWS("{culprit} starts as an earlier run left it") NOT_CLEARED,
    [REASON_UNLIKE_CHECKED] = "while being timed, {buffer} got other values than when it was checked" LIKELY
                              "a race, or something that one run leaves to the next",
    [REASON_GROWN] = "on the base this fault has {count} element{count||s}",
    [REASON_FOLLOWS_CHANCE] = FOLLOWS("the case is run again"),
    [REASON_FOLLOWS_ORDER] = FOLLOWS("work-items and groups run in reverse order"),
    [REASON_HANGS_IN_REVERSE] = "with work-items and groups in reverse order it does not end: stopped while "
                                "{activity}" LIKELY "a missing barrier, or a group that waits for another",
    [REASON_LOCAL_MEMORY_SHORT] =
        "CL_KERNEL_LOCAL_MEM_SIZE of {kernel}: found {found} in an answer of {size} bytes, expected at least "
        "{expected} in a cl_ulong" LIKELY
        "the runtime does not count local memory (PoCL 4.0 to 6.0 report 0), "
        "or the compiler removed an array that the kernel does not need",
    [REASON_SIMULATED_ACCESS] =
        WHO " {writes|writes|reads} outside <its {memory} array><{buffer}, at {buffer}[{index}]>",
    [REASON_SIMULATED_WILD] = WHO " {writes|writes|reads} global memory that belongs to no buffer",
    [REASON_FOLLOWS_VARIABLES] =
        "in {file}, the results of {launch} change with what its private variables start as" LIKELY
        "a variable or array that is read before it is written",
    [REASON_SIMULATED_INDEX] = WHO " uses the index {value} in an array of {length}",
    [REASON_SIMULATED_RACE] =
        WHO " and another<, work-item {other_item}><, at {other_file}:{other_line},> {both_write|both "
            "write|read and write} <the same {memory} memory><{buffer}[{index}]> with nothing to order them",
    [REASON_SIMULATED_DIVERGENCE] =
        "<at {file}:{line}, >in {launch}, the work-items of a group do not all reach the same "
        "{is_copy|copy|barrier}<: {reached} of {group} do><; others are at {other_file}:{other_line}>",
    [REASON_SIMULATED_UNSET] = WHO " uses a value that was never set< for {buffer}[{index}]><; one was "
                                   "stored in scratch at {other_file}:{other_line}>",
    [REASON_MISALIGNED] = WHO " uses a pointer that is not aligned to its type",
    [REASON_WIDE_OPERAND] = WHO " gives mul24 or mad24 the operand {value}, which does not fit in 24 bits",
    [REASON_UNWAITED_COPY] = WHO " ends while a copy has not been waited for",
    [REASON_INVALID_EVENT] = WHO " waits for an event that belongs to no pending copy",
};

static const char *const CAUSES[LIKELY_COUNT] = {
    [LIKELY_BELOW_ZERO] = "an index below 0 at the first edge, or one that overflows its type" SIZES,
    [LIKELY_UNSIGNED_WRAP] = "an unsigned index that went below 0" SIZES,
    [LIKELY_NO_MASK] = "an access that no mask guards" SIZES,
    [LIKELY_WRONG_INDEX] = "a wrong index, stride or bound, or too small a buffer" SIZES,
    [LIKELY_SHORT_RANGE] = "a range or mask that stops short" SIZES,
    [LIKELY_SKIPPING_INDEX] = "an index or count that skips them" SIZES,
    [LIKELY_UNUSED_BUFFER] = "no launch is given this buffer",
    [LIKELY_ROUNDING] = "rounding, or a less exact formula" TOLERANCES,
    [LIKELY_NO_ADDRESSING] = "a coordinate beyond an edge, with no sampler or with CLK_ADDRESS_NONE" SIZES,
    [LIKELY_WRONG_EDGE] = "a wrong index or bound at an edge, or a missing barrier" TOLERANCES,
    [LIKELY_WRONG_FORMULA] = "a wrong formula, index or argument" TOLERANCES,
    [LIKELY_WILD_ACCESS] = "a wild or misaligned pointer, an index outside a local or private array, private "
                           "arrays too large for the stack, or a barrier that some work-items miss",
    [LIKELY_ENDLESS_LOOP] = "a loop that never ends, or a barrier that some work-items miss",
    [LIKELY_CHANCE] = "a missing barrier, work-items or groups that use the same element without atomics, or "
                      "local or private memory that is read before it is written",
    [LIKELY_WILD_POINTER] = "a null or wild pointer, or an index outside an array of the program",
    [LIKELY_SHORT_ARRAY] = "an index that is off by one, or an array that is too small for the work-group",
    [LIKELY_VECTOR_OF_THREE] = "a buffer with three elements for each {type}, which takes the room of four "
                               "({bytes} bytes); vload3 and vstore3 use packed ones" SIZES,
    [LIKELY_ONE_BUFFER] =
        "two arguments of the launch are one buffer< ({twice})>, so the kernel overwrites what it reads",
    [LIKELY_HALF_ATOMIC] = "a plain access to an element that others update with atomics; a barrier orders "
                           "the two within a group, and only a new launch between groups",
    [LIKELY_SHARED_ELEMENT] = "an update that needs an atomic, or work-items whose elements overlap",
    [LIKELY_NO_LOCAL_BARRIER] = "a barrier that is missing or lacks CLK_LOCAL_MEM_FENCE, or an update that "
                                "needs an atomic; no work-items are sure to run in step",
    [LIKELY_NO_GLOBAL_BARRIER] =
        "a barrier that is missing or lacks CLK_GLOBAL_MEM_FENCE, or an update that needs an atomic",
    [LIKELY_MISALIGNED] = "a cast to a wider type at an offset that is no multiple of its size; vload and "
                          "vstore take any offset",
    [LIKELY_WIDE_OPERAND] =
        "a value that has outgrown the function; some devices drop its upper bits, and * does not",
    [LIKELY_NO_WAIT] = "a missing wait_group_events",
    [LIKELY_FAULT_ABOVE] = "the case's first fault",
    [LIKELY_SKIPPED_BARRIER] = "a return or a branch that keeps work-items from a barrier",
    [LIKELY_UNSET_VALUE] = "a variable, or local or global memory, that is read before it is written",
};

/* `slot` is what stands between the braces. FALSE where the fact is missing. */
static gboolean append_fact(GString *out, const char *slot, const json_t *facts) {
    g_auto(GStrv) parts = g_strsplit(slot, "|", 3);
    const json_t *fact = json_object_get(facts, parts[0]);
    if (parts[1])
        g_string_append(out, parts[json_number_value(fact) == 1 ? 1 : 2]);
    else if (json_is_string(fact))
        g_string_append(out, json_string_value(fact));
    else if (json_is_number(fact))
        g_string_append_printf(out, json_is_integer(fact) ? "%.0f" : "%g", json_number_value(fact));
    return fact != NULL;
}

static void append_template(GString *out, const char *template, const json_t *facts) {
    gsize part_start = 0;
    gboolean is_complete = TRUE;
    for (const char *at = template; at && *at; at++) {
        if (*at == '<') {
            part_start = out->len;
            is_complete = TRUE;
        } else if (*at == '>') {
            g_string_truncate(out, is_complete ? out->len : part_start);
        } else if (*at == '{' && at[1] != ' ') {
            g_autofree char *slot = g_strndup(at + 1, strcspn(at + 1, "}"));
            is_complete &= append_fact(out, slot, facts);
            at = strchr(at, '}');
        } else {
            g_string_append_c(out, *at);
        }
    }
}

char *reasons_describe(const Reason *list) {
    GString *out = list ? g_string_new(NULL) : NULL;
    for (const Reason *reason = list; reason; reason = reason->next) {
        /* A reason that quotes an error, a suite or an older version has its words already. */
        const char *text = json_get_text(reason->facts, "text");
        g_string_append(out, reason == list ? "" : "; ");
        g_string_append(out, json_object_get(reason->facts, "on_cpu") ? "on the CPU device, " : "");
        append_template(out, text ? "{text}" : TEMPLATES[reason->kind], reason->facts);
        if (reason->cause)
            append_template(g_string_append(out, strchr(out->str, '\n') ? &LIKELY[1] : LIKELY),
                            CAUSES[reason->cause], reason->facts);
    }
    return out ? g_string_free(out, FALSE) : NULL;
}
