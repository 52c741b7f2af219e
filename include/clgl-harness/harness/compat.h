// The headers that existing tests count on getting from the harness, and its float literals.
#ifndef CLGL_HARNESS_COMPAT_H
#define CLGL_HARNESS_COMPAT_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl_half.h>
#include <CL/opencl.h>

#include <assert.h>
#include <fenv.h>
#include <float.h>
#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifndef _MSC_VER
#include <unistd.h>
#endif

#include <functional>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#define MAKE_HEX_FLOAT(literal, mantissa, exponent) literal
#define MAKE_HEX_DOUBLE MAKE_HEX_FLOAT
#define MAKE_HEX_LONG MAKE_HEX_FLOAT
// The same in five parts: HEX_DBL(-, 1, 8, +, 2) is -0x1.8p+2.
#define CLGL_HARNESS_HEX(sign, whole, fraction, e, exponent, suffix) \
    sign 0x##whole##.##fraction##p##e##exponent##suffix
#define HEX_FLT(...) CLGL_HARNESS_HEX(__VA_ARGS__, F)
#define HEX_DBL(...) CLGL_HARNESS_HEX(__VA_ARGS__, )
#define HEX_LDBL(...) CLGL_HARNESS_HEX(__VA_ARGS__, L)

// Declares variables of the library.
#ifdef _WIN32
#define CLGL_HARNESS_EXTERN extern "C" __declspec(dllimport)
#else
#define CLGL_HARNESS_EXTERN extern
#endif

extern "C" const char *clgl_harness_error();

namespace clgl_harness {

// Passes on the result of a call to the library, or throws its error.
template <typename T> T checked(T result) {
    if (const char *error = clgl_harness_error()) throw std::runtime_error(error);
    return result;
}

// The same for a string from malloc.
inline std::string adopt(char *text) {
    return std::unique_ptr<char, void (*)(void *)>(checked(text), free).get();
}

} // namespace clgl_harness

#endif
