// The host's rounding mode.
#ifndef CLGL_HARNESS_ROUNDING_MODE_H
#define CLGL_HARNESS_ROUNDING_MODE_H

#include "compat.h"
#include "fpcontrol.h"

enum RoundingMode {
    kDefaultRoundingMode,
    kRoundToNearestEven,
    kRoundUp,
    kRoundDown,
    kRoundTowardZero,
    kRoundingModeCount
};
enum Type {
    kuchar,
    kchar,
    kushort,
    kshort,
    kuint,
    kint,
    khalf,
    kfloat,
    kdouble,
    kulong,
    klong,
    kTypeCount
};

inline RoundingMode get_round() {
    const int mode = fegetround();
    if (mode == FE_TONEAREST) return kRoundToNearestEven;
    return mode == FE_UPWARD ? kRoundUp : mode == FE_DOWNWARD ? kRoundDown : kRoundTowardZero;
}

// Returns the mode before. The default is OpenCL's for a conversion to `type`.
inline RoundingMode set_round(RoundingMode mode, Type type) {
    const RoundingMode before = get_round();
    const int usual = type >= khalf && type <= kdouble ? FE_TONEAREST : FE_TOWARDZERO;
    const int modes[kRoundingModeCount] = {usual, FE_TONEAREST, FE_UPWARD, FE_DOWNWARD,
                                           FE_TOWARDZERO};
    fesetround(modes[mode]);
    return before;
}

#endif
