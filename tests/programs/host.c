/* An OpenCL program that knows nothing of clgauge. Its arguments are steps, done in order: see STEPS. A
 * number may follow a step's name and a colon. Built with OPENS_LOADER, it finds OpenCL through dlopen(). */
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 4, MAX_DEVICES = 4, BATCH = 1000 };

static const char SOURCE[] =
    "#ifndef STEP\n#define STEP 1\n#endif\n"
    "kernel void add(global int *n) { atomic_add(n, STEP); }\n"
    "kernel void spin(global int *n) { for (volatile int i = 0; i < 1000000; i++); }\n"
    "kernel void endless(global volatile int *n) { while (*n >= 0); }\n"
    "kernel void time_to_load(global int *n) {}\n";

static cl_icd_dispatch cl;
static cl_device_id devices[MAX_DEVICES];
static cl_uint device_count;
static cl_context context;
static cl_program program;
static cl_command_queue queue;
static cl_mem counter;

#define require(condition) ((condition) ? (void)0 : give_up(#condition, __LINE__))

static void give_up(const char *condition, int line) {
    (void)fprintf(stderr, "host.c:%d: not true: %s\n", line, condition);
    exit(1);
}

#ifdef OPENS_LOADER
static void *loader;
#define FIND(name) cl.name = (__typeof__(cl.name))dlsym(loader, #name)
#else
#define FIND(name) cl.name = name
#endif

static void find_calls(void) {
#ifdef OPENS_LOADER
    require(loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL));
#endif
    FIND(clGetExtensionFunctionAddress);
    FIND(clGetPlatformIDs);
    FIND(clGetDeviceIDs);
    FIND(clCreateContext);
    FIND(clCreateCommandQueue);
    FIND(clCreateCommandQueueWithProperties);
    FIND(clGetCommandQueueInfo);
    FIND(clReleaseCommandQueue);
    FIND(clCreateBuffer);
    FIND(clCreateProgramWithSource);
    FIND(clBuildProgram);
    FIND(clCreateKernel);
    FIND(clReleaseKernel);
    FIND(clSetKernelArg);
    FIND(clEnqueueNDRangeKernel);
    FIND(clEnqueueReadBuffer);
    FIND(clEnqueueWriteBuffer);
    FIND(clEnqueueFillBuffer);
    FIND(clEnqueueMapBuffer);
    FIND(clEnqueueUnmapMemObject);
    FIND(clFinish);
    FIND(clWaitForEvents);
    FIND(clGetEventInfo);
    FIND(clGetEventProfilingInfo);
    FIND(clCreateUserEvent);
    FIND(clSetUserEventStatus);
    FIND(clReleaseEvent);
}

static cl_command_queue new_queue(cl_uint device, cl_command_queue_properties flags) {
    cl_command_queue made = cl.clCreateCommandQueue(context, devices[device], flags, NULL);
    require(made);
    return made;
}

static void open_opencl(void) {
    find_calls();
    cl_platform_id platform = NULL;
    require(!cl.clGetPlatformIDs(1, &platform, NULL));
    require(!cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &device_count));
    device_count = device_count < MAX_DEVICES ? device_count : MAX_DEVICES;
    require(context = cl.clCreateContext(NULL, device_count, devices, NULL, NULL, NULL));
    program = cl.clCreateProgramWithSource(context, 1, (const char *[]){SOURCE}, NULL, NULL);
    require(!cl.clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    require(counter = cl.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(int), &(int){0}, NULL));
    queue = new_queue(0, 0);
}

/* Each launch waits for `gate`, if there is one. `last` gets the event of the last. */
static void launch(cl_command_queue on, const char *name, long count, cl_event gate, cl_event *last) {
    cl_kernel kernel = cl.clCreateKernel(program, name, NULL);
    require(!cl.clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&counter));
    for (long i = 1; i <= count; i++)
        require(!cl.clEnqueueNDRangeKernel(on, kernel, 1, NULL, &(size_t){1}, NULL, gate ? 1 : 0,
                                           gate ? &gate : NULL, i == count ? last : NULL));
    cl.clReleaseKernel(kernel);
}

static void launch_and_wait(cl_command_queue on, const char *name, long count) {
    launch(on, name, count, NULL, NULL);
    require(!cl.clFinish(on));
}

static void add(long count) {
    launch_and_wait(queue, "add", count);
}

static void spin(long count) {
    launch_and_wait(queue, "spin", count);
}

static void endless(long count) {
    launch_and_wait(queue, "endless", count);
}

static void namesake(long count) {
    launch_and_wait(queue, "time_to_load", count);
}

static void expect_sum(long sum) {
    int found = -1;
    require(!cl.clEnqueueReadBuffer(queue, counter, CL_TRUE, 0, sizeof found, &found, 0, NULL, NULL));
    require(found == sum);
}

static void transfer(long value) {
    require(!cl.clEnqueueFillBuffer(queue, counter, &(int){0}, sizeof(int), 0, sizeof(int), 0, NULL, NULL));
    require(
        !cl.clEnqueueWriteBuffer(queue, counter, CL_TRUE, 0, sizeof(int), &(int){(int)value}, 0, NULL, NULL));
    int *mapped =
        cl.clEnqueueMapBuffer(queue, counter, CL_TRUE, CL_MAP_READ, 0, sizeof(int), 0, NULL, NULL, NULL);
    require(mapped && *mapped == value);
    require(!cl.clEnqueueUnmapMemObject(queue, counter, mapped, 0, NULL, NULL));
    expect_sum(value);
}

static void add_on_own_queue(cl_uint device, long count) {
    cl_command_queue own = new_queue(device, 0);
    launch_and_wait(own, "add", count);
    cl.clReleaseCommandQueue(own);
}

static void *run_thread(void *count) {
    add_on_own_queue(0, *(long *)count);
    return NULL;
}

static void threads(long count) {
    pthread_t all[THREADS];
    for (int i = 0; i < THREADS; i++)
        require(!pthread_create(&all[i], NULL, run_thread, &count));
    for (int i = 0; i < THREADS; i++)
        pthread_join(all[i], NULL);
}

static void each_device(long count) {
    for (cl_uint device = 0; device < device_count; device++)
        add_on_own_queue(device, count);
}

static cl_int status_of(cl_event event) {
    cl_int status = 0;
    require(!cl.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

static void poll_for(long count) {
    cl_event last = NULL;
    launch(queue, "add", count, NULL, &last);
    while (status_of(last) != CL_COMPLETE)
        usleep(100);
}

static void hold_back(long count) {
    launch(new_queue(0, 0), "spin", count, cl.clCreateUserEvent(context, NULL), NULL);
}

static void show_list(cl_command_queue shown) {
    cl_queue_properties list[8] = {0};
    size_t size = 0;
    cl_int status = cl.clGetCommandQueueInfo(shown, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &size);
    printf("list %d:", status);
    for (size_t i = 0; i < size / sizeof *list; i++)
        printf(" %lu", list[i]);
}

static void show_queue(cl_command_queue shown) {
    cl_command_queue_properties flags = 0;
    cl.clGetCommandQueueInfo(shown, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL);
    show_list(shown);
    cl_event gate = cl.clCreateUserEvent(context, NULL);
    cl_event event = NULL;
    launch(shown, "add", 1, gate, &event);
    cl_uint references = 0;
    cl.clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof references, &references, NULL);
    cl.clSetUserEventStatus(gate, CL_COMPLETE);
    require(!cl.clWaitForEvents(1, &event));
    cl.clReleaseCommandQueue(shown);
    cl_ulong end_ns = 0;
    cl_int status = cl.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end_ns, &end_ns, NULL);
    printf("; flags %lu; references %u; profiling %d %d\n", flags, references, status, end_ns > 0);
    cl.clReleaseEvent(event);
}

static void show(__attribute__((unused)) long unused) {
    const cl_queue_properties *const lists[] = {
        NULL, (cl_queue_properties[]){0}, (cl_queue_properties[]){CL_QUEUE_PROPERTIES, 0, 0},
        (cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0},
        (cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0}};
    show_queue(new_queue(0, 0));
    show_queue(new_queue(0, CL_QUEUE_PROFILING_ENABLE));
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        show_queue(cl.clCreateCommandQueueWithProperties(context, devices[0], lists[i], NULL));
    cl_event untouched = NULL;
    cl_kernel unready = cl.clCreateKernel(program, "add", NULL);
    printf("refused %d\n",
           cl.clEnqueueNDRangeKernel(queue, unready, 1, NULL, &(size_t){1}, NULL, 0, NULL, &untouched));
    require(!untouched);
    /* A preloaded dlsym() must not take RTLD_NEXT to mean what comes after itself. */
    require(dlsym(RTLD_NEXT, "dlsym") == dlsym(RTLD_DEFAULT, "dlsym"));
}

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* Prints the nanoseconds per launch, and the peak memory in KiB. */
static void time_launches(long count, long batch) {
    add(1);
    double start_ns = now_ns();
    for (long done = 0; done < count; done += batch)
        add(batch);
    double each_ns = (now_ns() - start_ns) / (double)count;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%.0f %ld\n", each_ns, usage.ru_maxrss);
}

static void time_batches(long count) {
    time_launches(count, BATCH);
}

static void time_singles(long count) {
    time_launches(count, 1);
}

/* Parent and child both go on with the next step, one after the other. */
static void split(__attribute__((unused)) long unused) {
    int status = 0;
    pid_t child = fork();
    require(child == 0 || (waitpid(child, &status, 0) == child && status == 0));
}

static void send_signal(long number) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    (void)signal((int)number, SIG_DFL);
    (void)raise((int)number);
}

static void leave(long status) {
    _exit((int)status);
}

static const struct {
    const char *name;
    void (*run)(long number);
    int needs_opencl;
} STEPS[] = {
    {"add", add, 1},
    {"spin", spin, 1},
    {"endless", endless, 1},
    {"namesake", namesake, 1},
    {"sum", expect_sum, 1},
    {"transfer", transfer, 1},
    {"threads", threads, 1},
    {"devices", each_device, 1},
    {"poll", poll_for, 1},
    {"held", hold_back, 1},
    {"show", show, 1},
    {"time-batches", time_batches, 1},
    {"time-singles", time_singles, 1},
    {"fork", split, 0},
    {"signal", send_signal, 0},
    {"_exit", leave, 0},
};

static void run_step(const char *word) {
    const char *colon = strchrnul(word, ':');
    for (size_t i = 0; i < sizeof STEPS / sizeof *STEPS; i++) {
        if (strlen(STEPS[i].name) != (size_t)(colon - word) ||
            strncmp(STEPS[i].name, word, (size_t)(colon - word)) != 0)
            continue;
        if (STEPS[i].needs_opencl && !context)
            open_opencl();
        STEPS[i].run(*colon ? strtol(colon + 1, NULL, 10) : 1);
        return;
    }
    give_up(word, __LINE__);
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        run_step(argv[i]);
#ifdef OPENS_LOADER
    if (loader)
        dlclose(loader);
#endif
    return 0;
}
