/* The resource that is coarse-grained shared virtual memory, for which alone clgauge calls OpenCL 2.0. */
#pragma once

#include "worker/opencl/resource.h"

/* Tells the runtime that the kernel uses this memory by its address, though it is no argument. */
void svm_declare(const Resource *resource, cl_kernel kernel);
