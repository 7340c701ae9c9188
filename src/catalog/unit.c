#include "catalog/unit.h"

Unit *unit_new(const char *name, UnitKind kind) {
    Unit *unit = g_new(Unit, 1);
    *unit = (Unit){.kind = kind, .rows = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(unit->rows, g_strdup(name));
    unit->name = unit->rows->pdata[0];
    if (kind == UNIT_PROGRAM)
        g_ptr_array_add(unit->rows, g_strconcat(name, "/" TIME_TO_LOAD, NULL));
    return unit;
}

void unit_free(Unit *unit) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        plan_free(unit->versions[side].plan);
        g_clear_pointer(&unit->versions[side].line, command_line_free);
        g_free(unit->versions[side].problem);
        g_clear_pointer(&unit->checks[side], check_free);
    }
    g_ptr_array_unref(unit->rows);
    g_free(unit);
}
