/* The part of the CUDA runtime that PyTorch calls. Device memory is the host's, and all work is synchronous.
 * It is preloaded, so it takes the place of libcudart's functions of the same names. */
#include <cuda.h>
#include <driver_types.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "card.h"

#define RUNTIME_VERSION 13000
#define ALIGNMENT 512
#define FIRST_STREAM 64 /* Lower handles name the default streams. */
#define SUCCEEDS(name) \
    cudaError_t name() { return cudaSuccess; }

static __thread cudaError_t last_error;
static __thread int current_card;

static cudaError_t fail(cudaError_t error) { return last_error = error; }

cudaError_t cudaPeekAtLastError(void) { return last_error; }

cudaError_t cudaGetLastError(void) {
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

/* Devices */

static int driver_version(void) { return setting("driver_version", RUNTIME_VERSION); }

/* As with a real driver, a child that is forked after CUDA has started cannot use it. */
static cudaError_t initialise(void) {
    static pid_t initialised_by;
    if (!initialised_by) {
        initialised_by = getpid();
        record_caller();
    }
    if (initialised_by != getpid()) return fail(cudaErrorInitializationError);
    if (driver_version() < RUNTIME_VERSION) return fail(cudaErrorInsufficientDriver);
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    return visible && !*visible ? fail(cudaErrorNoDevice) : cudaSuccess;
}

static cudaError_t create_context(int card) {
    User users[MAX_USERS];
    if (is_user(card)) return cudaSuccess;
    if (initialise()) return last_error;
    if (card >= card_count()) return fail(cudaErrorInvalidDevice);
    if (setting("exclusive", 0) && other_users(card, users)) return fail(cudaErrorDevicesUnavailable);
    publish_use(card, 0);
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
    *count = card_count();
    return initialise();
}

cudaError_t cudaGetDevice(int *card) {
    *card = current_card;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int card) {
    if (create_context(card)) return last_error;
    current_card = card;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version) {
    *version = driver_version();
    return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int *version) {
    *version = RUNTIME_VERSION;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int card) {
    *properties = (struct cudaDeviceProp){
        .name = CARD_NAME,
        .major = setting("capability", 90) / 10,
        .minor = setting("capability", 90) % 10,
        .multiProcessorCount = 132,
        .totalGlobalMem = card_memory(),
        .l2CacheSize = 1 << 20,
        .warpSize = 32,
    };
    properties->uuid.bytes[15] = card + 1;
    return initialise();
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    *context = (CUcontext)(intptr_t)is_user(current_card);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice card, unsigned *flags, int *active) {
    *flags = 0;
    *active = is_user(card);
    return CUDA_SUCCESS;
}

static CUresult not_simulated(void) { return CUDA_ERROR_NOT_SUPPORTED; }

/* PyTorch looks up many driver functions at once, and needs them all to exist. */
cudaError_t cudaGetDriverEntryPointByVersion(
    const char *name, void **function, unsigned version, unsigned long long flags,
    enum cudaDriverEntryPointQueryResult *result) {
    *function = not_simulated;
    if (result) *result = cudaDriverEntryPointSuccess;
    return cudaSuccess;
}

/* Memory. PyTorch's allocator holds a lock around these calls. */

static size_t allocated[MAX_CARDS];

static size_t free_bytes(int card) {
    User users[MAX_USERS];
    size_t used = allocated[card], total = card_memory();
    for (int index = other_users(card, users); index--;) used += users[index].bytes;
    return used < total ? total - used : 0;
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
    *available = free_bytes(current_card);
    *total = card_memory();
    return create_context(current_card);
}

/* What cudaFree needs to know. It lies just before the memory that is handed out. */
typedef struct {
    size_t bytes;
    int card;
} Header;

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
    if (create_context(current_card)) return last_error;
    char *start = bytes <= free_bytes(current_card) ? memalign(ALIGNMENT, ALIGNMENT + bytes) : NULL;
    if (!start) return fail(cudaErrorMemoryAllocation);
    *(Header *)start = (Header){bytes, current_card};
    *pointer = start + ALIGNMENT;
    publish_use(current_card, allocated[current_card] += bytes);
    return cudaSuccess;
}

cudaError_t cudaFree(void *pointer) {
    if (!pointer) return create_context(current_card);
    Header *header = (Header *)((char *)pointer - ALIGNMENT);
    publish_use(header->card, allocated[header->card] -= header->bytes);
    free(header);
    return cudaSuccess;
}

/* Pinned memory, which is remembered so that `is_pinned` can tell. */
typedef struct Pinned {
    char *start;
    size_t bytes;
    struct Pinned *next;
} Pinned;

static Pinned *pinned;

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags) {
    Pinned *block = malloc(sizeof *block);
    *block = (Pinned){*pointer = memalign(ALIGNMENT, bytes), bytes, pinned};
    pinned = block;
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void *pointer) {
    for (Pinned *block = pinned; block; block = block->next)
        if (block->start == pointer) block->bytes = 0;
    free(pointer);
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const char *pointer) {
    *attributes = (struct cudaPointerAttributes){.type = cudaMemoryTypeUnregistered};
    for (Pinned *block = pinned; block; block = block->next)
        if (block->start <= pointer && pointer < block->start + block->bytes) attributes->type = cudaMemoryTypeHost;
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes) {
    memmove(to, from, bytes);
    return cudaSuccess;
}

/* A kernel that kernels.py did not replace must not pass for one that ran. */
cudaError_t cudaLaunchKernel() { return fail(cudaErrorNoKernelImageForDevice); }
cudaError_t __cudaLaunchKernel() { return fail(cudaErrorNoKernelImageForDevice); }

/* Graphs. A graph's handle is the number of its capture; graphs.py holds its work, and sets these hooks. */

void (*on_capture_end)(uintptr_t graph);
void (*on_graph_launch)(uintptr_t graph);

static cudaStream_t capturing_stream;
static uintptr_t captures;
static int capture_broken;

static int is_capturing(cudaStream_t stream) { return capturing_stream && stream == capturing_stream; }

static cudaError_t break_capture(cudaError_t error) {
    capture_broken = 1;
    return fail(error);
}

/* The number of the capture that is under way, or 0. */
uintptr_t capture_under_way(void) { return capturing_stream ? captures : 0; }

cudaError_t cudaStreamBeginCapture(cudaStream_t stream) {
    capturing_stream = stream;
    capture_broken = 0;
    captures++;
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, uintptr_t *graph) {
    capturing_stream = NULL;
    on_capture_end(captures);
    *graph = capture_broken ? 0 : captures;
    return capture_broken ? fail(cudaErrorStreamCaptureInvalidated) : cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status) {
    *status = !is_capturing(stream) ? cudaStreamCaptureStatusNone
              : capture_broken      ? cudaStreamCaptureStatusInvalidated
                                    : cudaStreamCaptureStatusActive;
    return cudaSuccess;
}

cudaError_t cudaStreamGetCaptureInfo(
    cudaStream_t stream, enum cudaStreamCaptureStatus *status, unsigned long long *id, uintptr_t *graph) {
    if (id) *id = captures;
    if (graph) *graph = captures;
    return cudaStreamIsCapturing(stream, status);
}

cudaError_t cudaGraphGetNodes(uintptr_t graph, cudaGraphNode_t *nodes, size_t *count) {
    *count = 1; /* PyTorch asks only to warn of an empty graph. */
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(uintptr_t *executable, uintptr_t graph) {
    *executable = graph;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(uintptr_t *executable, uintptr_t graph) {
    return cudaGraphInstantiateWithFlags(executable, graph);
}

cudaError_t cudaGraphLaunch(uintptr_t executable) {
    on_graph_launch(executable);
    return cudaSuccess;
}

SUCCEEDS(cudaGraphDestroy)
SUCCEEDS(cudaGraphExecDestroy)
SUCCEEDS(cudaThreadExchangeStreamCaptureMode)

/* Streams */

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    *least = 0;
    *greatest = -3;
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(uintptr_t *stream) {
    static uintptr_t next = FIRST_STREAM;
    *stream = next++;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return is_capturing(stream) ? break_capture(cudaErrorStreamCaptureUnsupported) : cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void) { return cudaStreamSynchronize(capturing_stream); }

SUCCEEDS(cudaStreamQuery)

/* Events, which read the host's clock */

typedef struct {
    double milliseconds;
    int captured;
} Event;

cudaError_t cudaEventCreateWithFlags(Event **event) {
    *event = calloc(1, sizeof **event);
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(Event *event) {
    free(event);
    return cudaSuccess;
}

cudaError_t cudaEventRecord(Event *event, cudaStream_t stream) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    *event = (Event){now.tv_sec * 1e3 + now.tv_nsec / 1e6, is_capturing(stream)};
    return cudaSuccess;
}

cudaError_t cudaEventRecordWithFlags(Event *event, cudaStream_t stream) { return cudaEventRecord(event, stream); }

cudaError_t cudaEventElapsedTime(float *milliseconds, Event *start, Event *end) {
    *milliseconds = end->milliseconds - start->milliseconds;
    return cudaSuccess;
}

/* The default stream may not depend on one that is capturing. */
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, Event *event) {
    int joins_capture = capturing_stream && !stream && event->captured;
    return joins_capture ? break_capture(cudaErrorStreamCaptureImplicit) : cudaSuccess;
}

SUCCEEDS(cudaEventQuery)
SUCCEEDS(cudaEventSynchronize)
