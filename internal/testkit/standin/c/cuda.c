// A stand-in for libcuda whose "device memory" is the heap. Variables steer it:
// STANDIN_INIT (cuInit's status), STANDIN_CUDA (such as 12040), STANDIN_GPUS, STANDIN_MODEL,
// STANDIN_ARCH (such as 90), STANDIN_MEMORY (bytes that one allocation may take), STANDIN_MODE,
// STANDIN_CONTEXT (the status of making a context), STANDIN_FREE (MiB of free memory), STANDIN_INTEGRATED, STANDIN_NO_JIT,
// STANDIN_NEIGHBOUR (another program takes a page of GPU memory once in that many microseconds),
// STANDIN_FREE_CRASH (freeing over 100 MiB crashes).
// CUDA_VISIBLE_DEVICES may hold the UUID of one GPU. With MIG in the model, all are instances of one GPU.
#include <dlfcn.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static long setting(const char *name, long usual) {
    const char *text = getenv(name);
    return text ? atol(text) : usual;
}

// The GPU of this process's context, for faults of one GPU.
int standin_device;

int cuInit(unsigned flags) { return setting("STANDIN_INIT", 0); }
int cuDriverGetVersion(int *version) { *version = setting("STANDIN_CUDA", 13000); return 0; }

// Returns the GPU that CUDA_VISIBLE_DEVICES names, or -1.
static int only_visible(void) {
    unsigned device;
    return sscanf(getenv("CUDA_VISIBLE_DEVICES") ?: "", "%*3[GPUMI]-a%1x", &device) == 1 ? (int)device : -1;
}

int cuDeviceGetCount(int *count) { *count = only_visible() < 0 ? setting("STANDIN_GPUS", 1) : 1; return 0; }
int cuDeviceGet(int *device, int index) { *device = only_visible() < 0 ? index : only_visible(); return 0; }

int cuDeviceGetUuid(char *uuid, int device) {
    memset(uuid, strstr(getenv("STANDIN_MODEL") ?: "", "MIG") ? 0xb0 : 0xa0 + device, 16);
    return 0;
}

int cuDeviceGetUuid_v2(char *uuid, int device) { memset(uuid, 0xa0 + device, 16); return 0; }

int cuDeviceTotalMem_v2(size_t *bytes, int device) { *bytes = 16L << 30; return 0; }

int cuDeviceGetName(char *name, int size, int device) {
    snprintf(name, size, "%s", getenv("STANDIN_MODEL") ?: "Stand-in GPU");
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    long architecture = setting("STANDIN_ARCH", 991); // No real GPU has it, and no release is too new for it.
    if (attribute == 18) return *value = setting("STANDIN_INTEGRATED", 0), 0;
    *value = attribute == 75 ? architecture / 10 : attribute == 76 ? architecture % 10 : attribute == 20 ? setting("STANDIN_MODE", 0) : 0;
    return 0;
}

static int retained;
int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active) { *active = retained; return 0; }

int cuDevicePrimaryCtxSetFlags(int device, unsigned flags) { return 0; }

int cuDevicePrimaryCtxRetain(void **context, int device) {
    retained = 1;
    standin_device = device;
    *context = &standin_device;
    return setting("STANDIN_CONTEXT", 0);
}

// Set by a kernel that went wrong, and, like the real thing, never cleared.
int standin_sticky;

// A copy on a stream is put off until later work on that stream, or a wait, needs it.
static __thread struct { void *to; const void *from; size_t bytes; } pending;

void standin_drain(void) {
    if (pending.bytes) memcpy(pending.to, pending.from, pending.bytes);
    pending.bytes = 0;
}

int cuMemcpyDtoDAsync_v2(void *to, const void *from, size_t bytes, void *stream) {
    standin_drain();
    pending.to = to, pending.from = from, pending.bytes = bytes;
    return 0;
}

int cuLaunchHostFunc(void *stream, void *function, void *argument) { return 0; }

// While a stream is captured, cuFFT leaves its work here.
struct graph { int (*run)(int, void *, void *, int), handle, direction; void *in, *out; } *standin_capture;

int cuStreamBeginCapture_v2(void *stream, int mode) { standin_capture = calloc(1, sizeof *standin_capture); return stream ? 0 : 900; }
int cuStreamEndCapture(void *stream, struct graph **graph) { *graph = standin_capture, standin_capture = 0; return 0; }
int cuGraphDestroy(struct graph *graph) { free(graph); return 0; }
int cuGraphExecDestroy(struct graph *graph) { free(graph); return 0; }
int cuGraphLaunch(struct graph *g, void *stream) { return g->run ? g->run(g->handle, g->in, g->out, g->direction) : 0; }

int cuGraphInstantiate_v2(struct graph **ready, struct graph *graph, void *node, char *log, size_t size) {
    *ready = memcpy(malloc(sizeof *graph), graph, sizeof *graph);
    return 0;
}

// The GPU's clock, in microseconds, which only cuFFT's work moves.
double standin_clock;

int cuEventCreate(double **event, unsigned flags) { *event = malloc(sizeof **event); return 0; }
int cuEventRecord(double *event, void *stream) { *event = standin_clock; return 0; }
int cuEventSynchronize(double *event) { return standin_sticky; }
int cuEventElapsedTime(float *milliseconds, double *start, double *end) { *milliseconds = (*end - *start) / 1000; return 0; }

// The GPU memory that cuFFT has leaked. Free memory changes in pages of 2 MiB.
size_t standin_leaked;

int cuMemGetInfo_v2(size_t *free, size_t *total) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long period = setting("STANDIN_NEIGHBOUR", 0), taken = period ? (now.tv_sec * 1000000 + now.tv_nsec / 1000) / period : 0;
    *total = 1L << 62, *free = *total - ((standin_leaked >> 21) + taken % (1L << 40) << 21);
    if (getenv("STANDIN_FREE")) *free = setting("STANDIN_FREE", 0) << 20;
    return standin_sticky;
}

// Under the name libnvidia-ml.so.1, this file also stands for NVML.
int nvmlInit_v2(void) { return 0; }
int nvmlShutdown(void) { return 0; }
int nvmlSystemGetDriverVersion(char *version, unsigned size) { snprintf(version, size, "576.88"); return 0; }

// A thread has no context until it is given one.
static __thread void *current;

int cuCtxSetCurrent(void *context) { current = context; return 0; }
int cuCtxGetCurrent(void **context) { *context = current; return 0; }
int cuCtxSynchronize(void) { standin_drain(); return standin_sticky; }
int cuStreamCreate(void **stream, unsigned flags) { *stream = &standin_sticky; return 0; }

int cuMemAlloc_v2(void **pointer, size_t bytes) {
    return bytes > (size_t)setting("STANDIN_MEMORY", 16L << 30) || posix_memalign(pointer, 512, bytes) ? 2 : 0;
}

int cuMemHostRegister_v2(void *start, size_t bytes, unsigned flags) { return 0; }

// The last managed allocation, so that a fault can be tied to managed memory.
char *standin_managed;
size_t standin_managed_bytes;

int cuMemAllocManaged(void **pointer, size_t bytes, unsigned flags) {
    int status = cuMemAlloc_v2(pointer, bytes);
    standin_managed = *pointer, standin_managed_bytes = status ? 0 : bytes;
    return status;
}

int cuMemFree_v2(void *pointer) {
    if (pointer == standin_managed) standin_managed_bytes = 0;
    if (getenv("STANDIN_FREE_CRASH") && malloc_usable_size(pointer) > 100 << 20) raise(SIGSEGV);
    free(pointer);
    return 0;
}

int cuMemcpyHtoD_v2(void *to, const void *from, size_t bytes) { memcpy(to, from, bytes); return standin_sticky; }
int cuMemcpyDtoH_v2(void *to, const void *from, size_t bytes) { memcpy(to, from, bytes); return standin_sticky; }
int cuMemsetD8_v2(void *to, unsigned char value, size_t bytes) { memset(to, value, bytes); return standin_sticky; }

static __thread void *pushed;
int cuCtxPushCurrent_v2(void *context) { pushed = current, current = context; return 0; }
int cuCtxPopCurrent_v2(void **context) { *context = current, current = pushed; return 0; }
int cuStreamIsCapturing(void *stream, int *status) { *status = standin_capture != 0; return 0; }
int cuStreamSynchronize(void *stream) { return cuCtxSynchronize(); }
int cuMemcpyAsync(void *to, const void *from, size_t bytes, void *stream) { return cuMemcpyDtoDAsync_v2(to, from, bytes, stream); }

// A module in a file is the library in STANDIN_KERNEL: audit's noise kernel, compiled as C.
static void *module;
int cuModuleLoad(void **loaded, const char *path) { return access(path, R_OK) || !(*loaded = module = dlopen(getenv("STANDIN_KERNEL") ?: path, RTLD_NOW)); }

// A module that is loaded from memory is the worker's kernels, which are compiled into this library.
int cuModuleLoadData(void **loaded, const char *text) { return setting("STANDIN_NO_JIT", 0) ? 221 : !(*loaded = module = dlopen("libcuda.so.1", RTLD_NOW)); }
int cuModuleGetFunction(void **function, void *from, const char *name) { return !(*function = dlsym(from, name)); }

struct argument { long words[26]; };
int cuLaunchKernel(void (*kernel)(struct argument), int blocks, int y, int z, int tx, int ty, int tz, int shared, void *stream, struct argument **arguments) {
    int *block = dlsym(module, "block");
    *(int *)dlsym(module, "blocks") = blocks;
    for (*block = 0; *block < blocks; ++*block) kernel(**arguments);
    return 0;
}
