#include "suite/spirv.h"

#include <string.h>

#include "support/error.h"

/* The numbers are those of the SPIR-V specification. */
enum { MAGIC = 0x07230203, HEADER_WORDS = 5 };
enum {
    OP_ENTRY_POINT = 15,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_POINTER = 32,
    OP_FUNCTION = 54,
    OP_FUNCTION_PARAMETER = 55,
    OP_FUNCTION_END = 56,
};
enum { MODEL_KERNEL = 6, STORAGE_CONSTANT = 0, STORAGE_WORKGROUP = 4, STORAGE_GLOBAL = 5 };

static const struct {
    guint first, last;
    const char *word;
} OPCODES[] = {
    {225, 225, "mem_fence"},  {227, 242, "atomic_"},      {318, 319, "atomic_"},
    {5614, 5615, "atomic_"},  {6035, 6035, "atomic_"},    {261, 271, "sub_group_"},
    {333, 366, "sub_group_"}, {4421, 4432, "sub_group_"}, {5571, 5578, "sub_group_"},
};

typedef struct {
    const guint32 *words, *end; /* its own first word, and the end of the module */
    guint opcode, length;
} Instruction;

static Instruction before_first(GBytes *module) {
    size_t size = 0;
    const guint32 *words = g_bytes_get_data(module, &size);
    return (Instruction){words, words + size / sizeof *words, 0, HEADER_WORDS};
}

/* Moves on, and says whether a whole instruction is there. Its first word has its length and its opcode. */
static gboolean advance(Instruction *at) {
    at->words += at->length;
    at->length = at->words < at->end ? *at->words >> 16 : 0;
    if (!at->length || at->length > at->end - at->words)
        return FALSE;
    at->opcode = *at->words & 0xffff;
    return TRUE;
}

/* Operands count from 1. One that is missing is no valid number. */
static guint32 operand(const Instruction *at, guint number) {
    return number < at->length ? at->words[number] : G_MAXUINT32;
}

static void add_word(GString *text, const char *word) {
    if (!strstr(text->str, word))
        g_string_append_printf(text, "%s ", word);
}

char *spirv_words(GBytes *module, const char *name, GError **error) {
    size_t size = 0;
    const guint32 *words = g_bytes_get_data(module, &size);
    if (size < HEADER_WORDS * sizeof *words || words[0] != MAGIC)
        return fail_null(error, "%s is no binary SPIR-V module; llvm-spirv or spirv-as makes one", name);
    g_autoptr(GString) text = g_string_new(NULL);
    gboolean has_kernel = FALSE;
    Instruction at = before_first(module);
    while (advance(&at)) {
        has_kernel |= at.opcode == OP_ENTRY_POINT && operand(&at, 1) == MODEL_KERNEL;
        if (at.opcode == OP_TYPE_POINTER && operand(&at, 2) == STORAGE_WORKGROUP)
            add_word(text, "local");
        for (size_t i = 0; i < G_N_ELEMENTS(OPCODES); i++)
            if (at.opcode >= OPCODES[i].first && at.opcode <= OPCODES[i].last)
                add_word(text, OPCODES[i].word);
    }
    size_t whole = (size_t)(at.words - words) * sizeof *words;
    if (whole != size || (has_kernel && at.opcode != OP_FUNCTION_END))
        return fail_null(error, "%s is cut short or damaged at byte %zu; make it again", name, whole);
    if (!has_kernel)
        return fail_null(error, "%s has no OpenCL kernel. Is it a shader, or a library?", name);
    return g_strdup(text->str);
}

/* Returns the number that the module gives to the parameter's type, or 0. */
static guint32 type_of_parameter(GBytes *module, const char *kernel, guint index) {
    guint32 function = 0;
    gboolean is_inside = FALSE;
    for (Instruction at = before_first(module); advance(&at);) {
        if (at.opcode == OP_ENTRY_POINT && (3 + strlen(kernel) / sizeof(guint32)) < at.length &&
            memcmp(at.words + 3, kernel, strlen(kernel) + 1) == 0)
            function = operand(&at, 2);
        if (at.opcode == OP_FUNCTION)
            is_inside = operand(&at, 2) == function;
        if (at.opcode == OP_FUNCTION_PARAMETER && is_inside && index-- == 0)
            return operand(&at, 1);
    }
    return 0;
}

static SpirvParameter scalar_of(gboolean is_float, guint32 bits) {
    for (ElementType type = 0; type < ELEMENT_TYPE_COUNT; type++)
        if (ELEMENTS[type].size * 8 == bits && !ELEMENTS[type].is_float == !is_float &&
            (is_float || ELEMENTS[type].is_signed))
            return (SpirvParameter){SPIRV_SCALAR, type};
    return (SpirvParameter){0};
}

SpirvParameter spirv_parameter(GBytes *module, const char *kernel, guint index) {
    guint32 type = type_of_parameter(module, kernel, index);
    for (Instruction at = before_first(module); advance(&at);) {
        if (operand(&at, 1) != type)
            continue;
        guint32 detail = operand(&at, 2);
        if (at.opcode == OP_TYPE_INT || at.opcode == OP_TYPE_FLOAT)
            return scalar_of(at.opcode == OP_TYPE_FLOAT, detail);
        if (at.opcode == OP_TYPE_POINTER && detail == STORAGE_WORKGROUP)
            return (SpirvParameter){.form = SPIRV_LOCAL};
        if (at.opcode == OP_TYPE_POINTER && (detail == STORAGE_GLOBAL || detail == STORAGE_CONSTANT))
            return (SpirvParameter){.form = SPIRV_BUFFER};
    }
    return (SpirvParameter){0};
}
