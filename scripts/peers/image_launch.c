/* Launches an image filter once, for Oclgrind to simulate: oclgrind-kernel has no images.
 *   image_launch FILE KERNEL SIDE
 * The kernel takes an output and an input of SIDE × SIDE float4 pixels, and a sampler. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    static char source[1 << 16];
    FILE *file = argc == 4 ? fopen(argv[1], "r") : NULL;
    if (!file)
        return 2;
    source[fread(source, 1, sizeof source - 1, file)] = '\0';
    fclose(file);
    size_t side = strtoul(argv[3], NULL, 10);

    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &(const char *){source}, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, argv[2], NULL);

    void *pixels = calloc(side * side, sizeof(cl_float4));
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = side, .image_height = side};
    for (cl_uint i = 0; i < 2; i++) {
        cl_mem image = clCreateImage(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                     &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape, pixels, NULL);
        clSetKernelArg(kernel, i, sizeof(cl_mem), (const void *)&image);
    }
    free(pixels);
    cl_sampler sampler =
        clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
    clSetKernelArg(kernel, 2, sizeof(cl_sampler), (const void *)&sampler);
    cl_int status = clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){side, side}, (size_t[]){16, 16},
                                           0, NULL, NULL);
    return status == CL_SUCCESS && clFinish(queue) == CL_SUCCESS ? 0 : 1;
}
