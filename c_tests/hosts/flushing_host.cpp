// The harness's control of subnormal floats, which differs with each processor.
#include "harness/fpcontrol.h"

#include <cfloat>
#include <cstdio>

static volatile float least_normal = FLT_MIN, half;

static const char *mode() {
    half = least_normal / 2;
    return half * 2 == least_normal ? "kept" : "flushed";
}

int main() {
    FPU_mode_type usual, flushing;
    ForceFTZ(&usual);
    printf("%s ", mode());
    DisableFTZ(&flushing);
    printf("%s ", mode());
    RestoreFPState(&flushing);
    printf("%s ", mode());
    RestoreFPState(&usual);
    printf("%s ", mode());
    void *before = FlushToZero();
    printf("%s ", mode());
    UnFlushToZero(before);
    printf("%s\n", mode());
}
