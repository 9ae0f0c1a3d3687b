#include "base/process.h"

#include <malloc.h>
#include <time.h>

double fw_process_time(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

void fw_process_shrink(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
