// OpenCL's loader with faults, for drivers.py. It is linked to the real loader, which has all other
// functions.
//
//     MOST_BYTES    all buffers together get no more than this, as on a card that is nearly full
//     FULL_ONCE     the first buffer after this many builds gets no room
//     FULL_CODE     the error for a buffer without room. It is -4, where Intel's driver says -5
//     FAIL_IF       once this file exists, every launch fails
//     MISCOMPILE    programs are changed so that they miscount
//     MEMORY        the device says that it has this many bytes
//     NVIDIA        the device says that it is NVIDIA's, of this generation. It cannot build lop3
//     AMD           the device says that it is AMD's, with a wavefront of this width
//     LOG           this file gets a line for each build, buffer and launch of a step, and for each
//                   wait in which NVIDIA's driver would spin
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

enum {
    MEMORY_BYTES = 0x101f,
    EXTENSIONS = 0x1030,
    BUFFER_BYTES = 0x1102,
    KERNEL_NAME = 0x1190,
    EXECUTION_STATUS = 0x11d3,
    NVIDIA_GENERATION = 0x4000,
    AMD_WAVEFRONT = 0x4043,
};

int clGetMemObjectInfo(void *buffer, unsigned key, size_t length, void *value, size_t *needed);
int clGetKernelInfo(void *kernel, unsigned key, size_t length, void *value, size_t *needed);
int clGetEventInfo(void *event, unsigned key, size_t length, void *value, size_t *needed);

static _Atomic size_t used, builds;
static _Atomic int was_full;

static long long setting(const char *name, long long otherwise) {
    return getenv(name) ? atoll(getenv(name)) : otherwise;
}

static void note(const char *what, size_t number) {
    FILE *file = getenv("LOG") ? fopen(getenv("LOG"), "a") : NULL;
    if (!file) return;
    fprintf(file, "%s %zu\n", what, number);
    fclose(file);
}

static int answer(const void *from, size_t bytes, void *value, size_t *needed) {
    if (value) memcpy(value, from, bytes);
    if (needed) *needed = bytes;
    return 0;
}

int clGetDeviceInfo(void *device, unsigned key, size_t length, void *value, size_t *needed) {
    const char *extension = getenv("NVIDIA") ? "cl_nv_device_attribute_query"
                            : getenv("AMD")  ? "cl_amd_device_attribute_query"
                                             : NULL;
    if (key == EXTENSIONS && extension) return answer(extension, strlen(extension) + 1, value, needed);
    const uint64_t number = key == MEMORY_BYTES        ? setting("MEMORY", 0)
                            : key == NVIDIA_GENERATION ? setting("NVIDIA", 0)
                            : key == AMD_WAVEFRONT     ? setting("AMD", 0)
                                                       : 0;
    if (number) return answer(&number, key == MEMORY_BYTES ? 8 : 4, value, needed);
    return REAL(clGetDeviceInfo)(device, key, length, value, needed);
}

void *clCreateBuffer(void *context, uint64_t flags, size_t bytes, void *host, int *error) {
    const int is_full_once = (long long)builds == setting("FULL_ONCE", -1) && !was_full++;
    if ((used += bytes) > (size_t)setting("MOST_BYTES", -1) || is_full_once) {
        used -= bytes;
        note("full", bytes);
        *error = setting("FULL_CODE", -4);
        return NULL;
    }
    note("buffer", bytes);
    note("used", used);
    return REAL(clCreateBuffer)(context, flags, bytes, host, error);
}

int clReleaseMemObject(void *buffer) {
    size_t bytes;
    clGetMemObjectInfo(buffer, BUFFER_BYTES, sizeof bytes, &bytes, NULL);
    used -= bytes;
    return REAL(clReleaseMemObject)(buffer);
}

int clEnqueueNDRangeKernel(void *queue, void *kernel, unsigned dimensions, void *offset, void *items,
                           size_t *group, unsigned waits, void *awaited, void *event) {
    const char *file = getenv("FAIL_IF");
    if (file && access(file, F_OK) == 0) return -5;
    char name[64];
    clGetKernelInfo(kernel, KERNEL_NAME, sizeof name, name, NULL);
    if (strcmp(name, "step_round") == 0) note("group", *group);
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, waits, awaited, event);
}

int clWaitForEvents(unsigned count, void **events) {
    int status;
    clGetEventInfo(events[0], EXECUTION_STATUS, sizeof status, &status, NULL);
    if (status > 0) note("spin", status);
    return REAL(clWaitForEvents)(count, events);
}

void *clCreateProgramWithSource(void *context, unsigned count, const char **texts, size_t *lengths, int *error) {
    char *text = strndup(texts[0], lengths[0]);
    if (getenv("MISCOMPILE")) strstr(text, "+= popcount")[0] = '^';
    const int has_lop3 = strstr(text, "lop3.b32") != NULL;
    if (has_lop3 && getenv("NVIDIA")) text[0] = '@';
    note("lop3", has_lop3);
    builds++;
    void *program = REAL(clCreateProgramWithSource)(context, count, (const char **)&text, lengths, error);
    free(text);
    return program;
}
