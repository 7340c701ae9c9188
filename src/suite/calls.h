/* The calls that describe a case. Each function here defines some of them as globals. */
#pragma once

#include "suite/command.h"
#include "suite/draft.h"
#include "suite/programs.h"

/* Defines input(), output(), inout(), scratch(), write(), expect() and verify(). */
void buffers_open(lua_State *L);
/* Defines kernel(). Its programs are made in `programs`, which must outlast the state. */
void kernels_open(lua_State *L, Programs *programs);
/* Defines launch() and slice(). */
void launches_open(lua_State *L);
/* Defines expect_fault(), known_fault(), requires(), expect_local_memory() and throughput(). */
void promises_open(lua_State *L);

/* Returns the kernel at `index`, and adds its program to the plan. Its name belongs to the plan. */
Kernel kernels_use(lua_State *L, int index, Draft *draft, const char *what);

/* Checks a command's list of words at `index`, and copies it to `line` unless that is NULL. */
void command_read_run(lua_State *L, int index, CommandLine *line);
