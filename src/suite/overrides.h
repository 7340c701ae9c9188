/* Values from the command line that take the place of an axis's own. */
#pragma once

#include "suite/script.h"

/* `settings` are NAME=V1,V2 texts, or NULL. The caller owns the result. */
Overrides *overrides_new(const char *const *settings);
void overrides_free(Overrides *overrides);

/* If the axis is overridden, replaces the lists of its values and of their labels, which are the two values
 * on top of the stack. Values that this axis cannot take are left out, so that none may remain.
 * `push_label` pushes the label of the value on top of the stack. */
void overrides_apply(lua_State *L, Overrides *overrides, const char *axis,
                     void (*push_label)(lua_State *L, const char *axis));

/* Fails for a name or value that no axis took. `other` had the same settings, or is NULL. */
gboolean overrides_check(const Overrides *one, const Overrides *other, GError **error);

/* Takes the digest of a suite's files, and returns one that covers the settings too. */
char *overrides_extend_digest(const Overrides *overrides, char *digest);
