/* The part of NVML that Runner and PyTorch read. It has no function that changes a card.
 * A setting with a function's name, or `nvml_error` for all of them, is the error that it returns. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "card.h"

/* nvml.h does not come with PyTorch, so the few values that are needed stand here. */
typedef enum {
    NVML_SUCCESS = 0,
    NVML_ERROR_NOT_SUPPORTED = 3,
    NVML_ERROR_NO_PERMISSION = 4,
    NVML_ERROR_NOT_FOUND = 6,
    NVML_ERROR_INSUFFICIENT_SIZE = 7,
} nvmlReturn_t;
enum { NVML_CLOCK_MEM = 2 };
enum { NVML_COMPUTEMODE_DEFAULT = 0, NVML_COMPUTEMODE_EXCLUSIVE_PROCESS = 3 };

typedef struct {
    unsigned pid;
    unsigned long long bytes;
    unsigned gpu_instance, compute_instance;
} ProcessInfo;

typedef struct {
    unsigned version, sensor;
    int celsius;
} Temperature;

/* A card's handle is its index plus one. Its MIG instance's handle is the negative of that. */
typedef long Handle;

#define MAX_SM_CLOCK_MHZ 1980
#define MEMORY_CLOCK_MHZ 2619
#define CELSIUS 60
#define POWER_MILLIWATTS 500000
#define POWER_LIMIT_MILLIWATTS 700000
#define ENERGY_UPDATES_A_SECOND 10

static nvmlReturn_t planted_error(const char *function) {
    return setting(function, setting("nvml_error", NVML_SUCCESS));
}

#define RETURN_PLANTED_ERROR()                        \
    do {                                              \
        nvmlReturn_t error = planted_error(__func__); \
        if (error) return error;                      \
    } while (0)

/* The body of a function that gives one value of a whole card. */
#define GIVE(out, value)                                 \
    RETURN_PLANTED_ERROR();                              \
    if (handle < 0) return NVML_ERROR_NOT_SUPPORTED;     \
    *(out) = (value);                                    \
    return NVML_SUCCESS

nvmlReturn_t nvmlInit(void) { return planted_error(__func__); }
nvmlReturn_t nvmlInit_v2(void) { return nvmlInit(); }
nvmlReturn_t nvmlInitWithFlags(unsigned flags) { return nvmlInit(); }

const char *nvmlErrorString(nvmlReturn_t error) { return "Simulated error"; }

nvmlReturn_t nvmlSystemGetDriverVersion(char *text, unsigned length) {
    snprintf(text, length, "615.0");
    return planted_error(__func__);
}

/* Finding a card */

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *count) {
    *count = card_count();
    return planted_error(__func__);
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, Handle *handle) {
    *handle = index + 1;
    return planted_error(__func__);
}

/* cuda_runtime.c ends a card's UUID with its index plus one. */
nvmlReturn_t nvmlDeviceGetHandleByUUID(const char *uuid, Handle *handle) {
    int mig = setting("mig", 0);
    long number = strtol(strrchr(uuid, '-') + 1, NULL, 16);
    RETURN_PLANTED_ERROR();
    if (strncmp(uuid, mig ? "MIG-" : "GPU-", 4) || number < 1 || number > card_count()) return NVML_ERROR_NOT_FOUND;
    *handle = mig ? -number : number;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetDeviceHandleFromMigDeviceHandle(Handle instance, Handle *handle) {
    *handle = -instance;
    return planted_error(__func__);
}

/* What is fixed */

nvmlReturn_t nvmlDeviceGetName(Handle handle, char *text, unsigned length) {
    snprintf(text, length, CARD_NAME);
    return planted_error(__func__);
}

nvmlReturn_t nvmlDeviceGetEccMode(Handle handle, unsigned *current, unsigned *pending) {
    GIVE(current, *pending = 1);
}

nvmlReturn_t nvmlDeviceGetMigMode(Handle handle, unsigned *current, unsigned *pending) {
    GIVE(current, *pending = setting("mig", 0));
}

nvmlReturn_t nvmlDeviceGetComputeMode(Handle handle, unsigned *mode) {
    GIVE(mode, setting("exclusive", 0) ? NVML_COMPUTEMODE_EXCLUSIVE_PROCESS : NVML_COMPUTEMODE_DEFAULT);
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(Handle handle, unsigned kind, unsigned *mhz) {
    GIVE(mhz, kind == NVML_CLOCK_MEM ? MEMORY_CLOCK_MHZ : MAX_SM_CLOCK_MHZ);
}

nvmlReturn_t nvmlDeviceGetClock(Handle handle, unsigned kind, unsigned which, unsigned *mhz) {
    GIVE(mhz, kind == NVML_CLOCK_MEM ? MEMORY_CLOCK_MHZ : MAX_SM_CLOCK_MHZ);
}

nvmlReturn_t nvmlDeviceGetEnforcedPowerLimit(Handle handle, unsigned *milliwatts) {
    GIVE(milliwatts, POWER_LIMIT_MILLIWATTS);
}

/* What changes */

nvmlReturn_t nvmlDeviceGetClockInfo(Handle handle, unsigned kind, unsigned *mhz) {
    GIVE(mhz, kind == NVML_CLOCK_MEM ? MEMORY_CLOCK_MHZ : setting("sm_clock_mhz", MAX_SM_CLOCK_MHZ));
}

nvmlReturn_t nvmlDeviceGetCurrentClocksEventReasons(Handle handle, unsigned long long *bits) {
    GIVE(bits, setting("clock_reasons", 0));
}

nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(Handle handle, unsigned long long *bits) {
    GIVE(bits, setting("clock_reasons", 0));
}

nvmlReturn_t nvmlDeviceGetTemperatureV(Handle handle, Temperature *temperature) {
    GIVE(&temperature->celsius, CELSIUS);
}

nvmlReturn_t nvmlDeviceGetTemperature(Handle handle, unsigned sensor, unsigned *celsius) { GIVE(celsius, CELSIUS); }

nvmlReturn_t nvmlDeviceGetPowerUsage(Handle handle, unsigned *milliwatts) { GIVE(milliwatts, POWER_MILLIWATTS); }

/* Like a real counter, it moves in steps. */
nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(Handle handle, unsigned long long *millijoules) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long long updates = (now.tv_sec + now.tv_nsec / 1e9) * ENERGY_UPDATES_A_SECOND;
    GIVE(millijoules, setting("energy_mj", updates * (POWER_MILLIWATTS / ENERGY_UPDATES_A_SECOND)));
}

/* Who uses a card */

static nvmlReturn_t list_processes(const User *users, unsigned found, unsigned *count, ProcessInfo *processes) {
    unsigned room = *count;
    *count = found;
    if (found > room) return NVML_ERROR_INSUFFICIENT_SIZE;
    int in_container = setting("in_container", 0);
    for (unsigned index = 0; index < found; index++)
        processes[index] = (ProcessInfo){in_container ? 0 : users[index].pid, users[index].bytes};
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses_v3(Handle handle, unsigned *count, ProcessInfo *processes) {
    User users[2 * MAX_USERS];
    RETURN_PLANTED_ERROR();
    if (setting("mig", 0)) return NVML_ERROR_NO_PERMISSION;
    unsigned found = other_users(handle - 1, users);
    if (is_user(handle - 1)) users[found++] = (User){getpid()};
    for (pid_t stranger = setting("computing_strangers", 0); stranger; stranger--) users[found++] = (User){stranger};
    return list_processes(users, found, count, processes);
}

nvmlReturn_t nvmlDeviceGetGraphicsRunningProcesses_v3(Handle handle, unsigned *count, ProcessInfo *processes) {
    User users[MAX_USERS];
    unsigned found = 0;
    RETURN_PLANTED_ERROR();
    for (pid_t stranger = setting("drawing_strangers", 0); stranger; stranger--) users[found++] = (User){stranger};
    return list_processes(users, found, count, processes);
}

/* PyTorch's allocator needs the rest to exist, and calls the first two when memory runs out. */

nvmlReturn_t nvmlDeviceGetHandleByPciBusId_v2(const char *bus, Handle *handle) {
    return nvmlDeviceGetHandleByIndex_v2(0, handle);
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses(Handle handle, unsigned *count) {
    *count = 0;
    return setting("mig", 0) ? NVML_ERROR_NO_PERMISSION : planted_error(__func__);
}

nvmlReturn_t nvmlDeviceGetNvLinkRemoteDeviceType() { return NVML_ERROR_NOT_SUPPORTED; }
nvmlReturn_t nvmlDeviceGetNvLinkRemotePciInfo_v2() { return NVML_ERROR_NOT_SUPPORTED; }
nvmlReturn_t nvmlSystemGetCudaDriverVersion_v2() { return NVML_ERROR_NOT_SUPPORTED; }
