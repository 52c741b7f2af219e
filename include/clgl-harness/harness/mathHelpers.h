// NaN in any of OpenCL's float types.
#ifndef CLGL_HARNESS_MATH_HELPERS_H
#define CLGL_HARNESS_MATH_HELPERS_H

#include "compat.h"

template <typename Real> bool isnan_fp(Real value) { return std::isnan(value); }
template <> inline bool isnan_fp(cl_half value) { return std::isnan(cl_half_to_float(value)); }

#endif
