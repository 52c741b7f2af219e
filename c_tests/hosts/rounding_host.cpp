// The desktop helpers round halves as the host's harness does at the time, and never make it exit.
#include <clgl/gl.h>
#include <clgl/random.h>

#include <CL/cl_half.h>
#include <cstdlib>
#include <initializer_list>

int gFloatToHalfRoundingMode;

cl_half convert_float_to_half(float value) {
    if (gFloatToHalfRoundingMode == 0) exit(3);
    return cl_half_from_float(value, gFloatToHalfRoundingMode == 4 ? CL_HALF_RTZ : CL_HALF_RTE);
}

int main() {
    MTdata ours = init_genrand(1), twin = init_genrand(1);
    for (int mode : {0, 4, 1}) {
        gFloatToHalfRoundingMode = mode;
        auto *halves = static_cast<cl_half *>(CreateRandomData(kHalf, 200000, ours));
        for (int i = 0; i < 200000; i++)
            if (halves[i] != cl_half_from_float(float(genrand_real1(twin)),
                                                mode == 4 ? CL_HALF_RTZ : CL_HALF_RTE))
                return 1;
        free(halves);
    }
}
