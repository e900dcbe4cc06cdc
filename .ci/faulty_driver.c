// OpenCL's loader with three faults, for drivers.py. It is linked to the real loader, which has all other
// functions.
//
//     MOST_BYTES    all buffers together get no more than this, as on a card that is nearly full
//     FAIL_IF       once this file exists, every launch fails
//     MISCOMPILE    programs are changed so that they miscount
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

int clGetMemObjectInfo(void *buffer, unsigned key, size_t length, void *value, size_t *needed);

static _Atomic size_t used;

void *clCreateBuffer(void *context, uint64_t flags, size_t bytes, void *host, int *error) {
    const char *most = getenv("MOST_BYTES");
    if ((used += bytes) > (most ? strtoull(most, NULL, 10) : SIZE_MAX)) {
        used -= bytes;
        *error = -4;
        return NULL;
    }
    return REAL(clCreateBuffer)(context, flags, bytes, host, error);
}

int clReleaseMemObject(void *buffer) {
    size_t bytes;
    clGetMemObjectInfo(buffer, 0x1102, sizeof bytes, &bytes, NULL);
    used -= bytes;
    return REAL(clReleaseMemObject)(buffer);
}

int clEnqueueNDRangeKernel(void *queue, void *kernel, unsigned dimensions, void *offset, void *items,
                           void *group, unsigned waits, void *awaited, void *event) {
    const char *file = getenv("FAIL_IF");
    if (file && access(file, F_OK) == 0) return -5;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, waits, awaited, event);
}

void *clCreateProgramWithSource(void *context, unsigned count, const char **texts, size_t *lengths, int *error) {
    char *text = strndup(texts[0], lengths[0]);
    if (getenv("MISCOMPILE")) strstr(text, "+= popcount")[0] = '^';
    void *program = REAL(clCreateProgramWithSource)(context, count, (const char **)&text, lengths, error);
    free(text);
    return program;
}
