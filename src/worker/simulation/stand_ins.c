#include "worker/simulation/stand_ins.h"

#include <string.h>

/* Oclgrind supplies a built-in function only where the program has no body for it, and finds it by its name
 * alone. So a body replaces it, whatever macros the source has, and a label still reaches the original.
 * `nodebug` makes a report name the caller's line. */
static const char COMMON[] =
    "#define CLGAUGE_STAND_IN __attribute__((overloadable, always_inline, nodebug))\n"
    "#define CLGAUGE_TABLE ((__global unsigned long *)(1UL * CLGAUGE_TABLE_ALLOCATION << "
    "CLGAUGE_OFFSET_BITS))\n"
    "#define CLGAUGE_FENCE(name) CLGAUGE_STAND_IN void name(unsigned clgauge_f) { CLGAUGE_TABLE[0] = 1; }\n"
    "CLGAUGE_FENCE(mem_fence) CLGAUGE_FENCE(read_mem_fence) CLGAUGE_FENCE(write_mem_fence)\n";

/* An operand past 24 bits is read from an allocation that does not exist, so that Oclgrind reports it. */
static const char NARROW_PRODUCTS[] =
    "#define CLGAUGE_FITS(x, low) if ((unsigned)(x) - (low) >> 24) "
    "*(volatile __global char *)(1UL * CLGAUGE_WIDE_OPERAND << CLGAUGE_OFFSET_BITS | "
    "(unsigned long)(x) & (1UL << CLGAUGE_OFFSET_BITS) - 1);\n"
    "#define CLGAUGE_PRODUCTS(type, lanes, lane, low) "
    "CLGAUGE_STAND_IN type mul24(type clgauge_a, type clgauge_b) { "
    "for (int clgauge_i = 0; clgauge_i < lanes; clgauge_i++) { "
    "CLGAUGE_FITS(((lane *)&clgauge_a)[clgauge_i], low) CLGAUGE_FITS(((lane *)&clgauge_b)[clgauge_i], low) } "
    "return clgauge_a * clgauge_b; } "
    "CLGAUGE_STAND_IN type mad24(type clgauge_a, type clgauge_b, type clgauge_c) { "
    "return mul24(clgauge_a, clgauge_b) + clgauge_c; }\n"
    "#define CLGAUGE_BOTH(width, lanes) CLGAUGE_PRODUCTS(int##width, lanes, int, -8388608) "
    "CLGAUGE_PRODUCTS(uint##width, lanes, unsigned, 0)\n"
    "CLGAUGE_BOTH(, 1) CLGAUGE_BOTH(2, 2) CLGAUGE_BOTH(3, 3) CLGAUGE_BOTH(4, 4) CLGAUGE_BOTH(8, 8) "
    "CLGAUGE_BOTH(16, 16)\n";

/* Oclgrind 21.10 reads past a scalar that these get beside a vector of integers, so it is widened first. */
static const char BOUNDS[] =
    "#define CLGAUGE_BOUND(name, type, lane) CLGAUGE_STAND_IN type name(type clgauge_x, lane clgauge_a) { "
    "return name(clgauge_x, (type)clgauge_a); }\n"
    "#define CLGAUGE_BOUNDS(type, lane) CLGAUGE_BOUND(min, type, lane) CLGAUGE_BOUND(max, type, lane) "
    "CLGAUGE_STAND_IN type clamp(type clgauge_x, lane clgauge_a, lane clgauge_b) { "
    "return clamp(clgauge_x, (type)clgauge_a, (type)clgauge_b); }\n"
    "#define CLGAUGE_WIDTHS(lane) CLGAUGE_BOUNDS(lane##2, lane) CLGAUGE_BOUNDS(lane##3, lane) "
    "CLGAUGE_BOUNDS(lane##4, lane) CLGAUGE_BOUNDS(lane##8, lane) CLGAUGE_BOUNDS(lane##16, lane)\n"
    "CLGAUGE_WIDTHS(char) CLGAUGE_WIDTHS(uchar) CLGAUGE_WIDTHS(short) CLGAUGE_WIDTHS(ushort) "
    "CLGAUGE_WIDTHS(int) CLGAUGE_WIDTHS(uint) CLGAUGE_WIDTHS(long) CLGAUGE_WIDTHS(ulong)\n";

/* The numbers are places in an IdTable. */
static const char IDS[] =
    "size_t clgauge_piece(unsigned) __asm__(\"get_group_id\");\n"
    "size_t clgauge_within(unsigned) __asm__(\"get_local_id\");\n"
    "#define CLGAUGE_ID(name, value, beyond) CLGAUGE_STAND_IN size_t name(unsigned clgauge_d) { "
    "return clgauge_d < 3 ? value : beyond; }\n"
    "#define CLGAUGE_OF_PIECE(at) CLGAUGE_TABLE[14 + at + 9 * clgauge_piece(0) + clgauge_d]\n"
    "CLGAUGE_STAND_IN unsigned get_work_dim(void) { return CLGAUGE_TABLE[1]; }\n"
    "CLGAUGE_ID(get_global_size, CLGAUGE_TABLE[2 + clgauge_d], 1)\n"
    "CLGAUGE_ID(get_local_size, CLGAUGE_TABLE[5 + clgauge_d], 1)\n"
    "CLGAUGE_ID(get_enqueued_local_size, CLGAUGE_TABLE[5 + clgauge_d], 1)\n"
    "CLGAUGE_ID(get_num_groups, CLGAUGE_TABLE[8 + clgauge_d], 1)\n"
    "CLGAUGE_ID(get_global_offset, CLGAUGE_TABLE[11 + clgauge_d], 0)\n"
    "CLGAUGE_ID(get_group_id, CLGAUGE_OF_PIECE(0), 0)\n"
    "CLGAUGE_ID(get_local_id, CLGAUGE_OF_PIECE(3) + clgauge_within(clgauge_d), 0)\n"
    "CLGAUGE_ID(get_global_id, CLGAUGE_OF_PIECE(6) + clgauge_within(clgauge_d), 0)\n"
    "#define CLGAUGE_LINEAR(name, id, size) CLGAUGE_STAND_IN size_t name(void) { "
    "return id(0) + size(0) * (id(1) + size(1) * id(2)); }\n"
    "#define CLGAUGE_FROM_OFFSET(d) (get_global_id(d) - get_global_offset(d))\n"
    "CLGAUGE_LINEAR(get_local_linear_id, get_local_id, get_local_size)\n"
    "CLGAUGE_LINEAR(get_global_linear_id, CLGAUGE_FROM_OFFSET, get_global_size)\n";

static const char *const REPLACED[] = {"mem_fence",
                                       "read_mem_fence",
                                       "write_mem_fence",
                                       "mul24",
                                       "mad24",
                                       "min",
                                       "max",
                                       "clamp",
                                       "get_work_dim",
                                       "get_global_size",
                                       "get_local_size",
                                       "get_enqueued_local_size",
                                       "get_num_groups",
                                       "get_global_offset",
                                       "get_group_id",
                                       "get_local_id",
                                       "get_global_id",
                                       "get_local_linear_id",
                                       "get_global_linear_id"};

char *stand_ins_source(Scope scope) {
    GString *source = g_string_new("#line 1 \"clgauge's own code\"\n");
    for (size_t i = 0; i < G_N_ELEMENTS(REPLACED); i++)
        g_string_append_printf(source, "#undef %s\n", REPLACED[i]);
    g_string_append_printf(source,
                           "#define CLGAUGE_OFFSET_BITS %d\n#define CLGAUGE_TABLE_ALLOCATION %d\n"
                           "#define CLGAUGE_WIDE_OPERAND %d\n%s%s%s%s",
                           OFFSET_BITS, TABLE_ALLOCATION, WIDE_OPERAND_ALLOCATION, COMMON, NARROW_PRODUCTS,
                           BOUNDS, scope == SCOPE_ALL ? "" : IDS);
    return g_string_free(source, FALSE);
}

Launch stand_ins_arrange(const Launch *launch, const Excerpt *excerpt, IdTable *table) {
    Launch part = *launch;
    memcpy(part.workgroup, excerpt->piece_size, sizeof part.workgroup);
    table->saw_fence = 0;
    table->dimensions = launch->dimensions;
    for (guint d = 0; excerpt->pieces->len && d < 3; d++) {
        table->global_size[d] = launch->global[d];
        table->offset[d] = launch->offset[d];
        table->local_size[d] = excerpt->group_size[d];
        table->groups[d] = launch->global[d] / excerpt->group_size[d];
        for (guint i = 0; i < excerpt->pieces->len; i++) {
            const Piece *piece = &g_array_index(excerpt->pieces, Piece, i);
            table->pieces[i].group[d] = piece->group[d];
            table->pieces[i].first_local_id[d] = piece->first_local_id[d];
            table->pieces[i].first_global_id[d] =
                table->offset[d] + piece->group[d] * excerpt->group_size[d] + piece->first_local_id[d];
        }

        part.global[d] = excerpt->piece_size[d] * (d == 0 ? excerpt->pieces->len : 1);
        part.offset[d] = 0;
    }
    /* Oclgrind misses a race between groups where a work-item's number, divided by the size of a group,
     * happens to be the other group's. No kernel sees this offset, which puts the numbers out of that range.
     */
    if (excerpt->pieces->len)
        part.offset[0] = launch_items(&part);
    return part;
}
