/* A kernel's parameters, with typedefs resolved. */
#pragma once

#include "model/element.h"
#include "model/image.h"
#include "worker/opencl/build.h"

typedef struct {
    ParameterKind kind;
    ElementType type; /* of a scalar */
    ImageKind image;  /* of an image */
    size_t size;      /* of a struct, since PoCL takes any; else 0 */
    char name[64];
    char type_name[64]; /* as the source has it: "float4*", "real" */
} Parameter;

/* An array of Parameter, which the caller owns. It is stashed, because a binary does not describe its
 * kernels. */
GBytes *signature_of(Device *device, const Build *build, cl_kernel kernel, const char *kernel_name);

/* What a parameter of that type would be, if passed by value. */
Parameter signature_of_type(Device *device, const Build *build, const char *type_name);

/* Whether it is one of the language's own scalars or vectors, or `void`. */
gboolean signature_is_built_in(const char *type_name);

/* Has the compiler tell `count` traits of a type in the program. The first is its size; `statements` set the
 * others, as `clgauge_traits[i]`, and call the type `clgauge_type`. */
gboolean signature_ask(Device *device, const Build *build, const char *type_name, const char *statements,
                       cl_int *traits, size_t count, GError **error);

/* PoCL puts this before a kernel or parameter that is called like a built-in function, such as `dot`. */
#define POCL_RENAMING "_cl_"
