// Whether the host's processor flushes subnormal floats to zero, on this thread.
#ifndef CLGL_HARNESS_FPCONTROL_H
#define CLGL_HARNESS_FPCONTROL_H

#include <stdint.h>
#if defined(__SSE__) || defined(_M_X64) || defined(_M_IX86)
#include <xmmintrin.h>
#endif

using FPU_mode_type = int64_t;

// In C++, since Rust takes the floating-point environment for a constant.
namespace clgl_harness {
#if defined(__SSE__) || defined(_M_X64) || defined(_M_IX86)
// MXCSR's "flush to zero" is for results, and "denormals are zero" for operands.
constexpr FPU_mode_type flush_bits = 1 << 15 | 1 << 6;
inline FPU_mode_type float_mode() { return _mm_getcsr(); }
inline void set_float_mode(FPU_mode_type mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__) || defined(__ARM_FP)
#ifdef __aarch64__
#define CLGL_HARNESS_READ_MODE "mrs %0, fpcr"
#define CLGL_HARNESS_WRITE_MODE "msr fpcr, %0"
#else
#define CLGL_HARNESS_READ_MODE "vmrs %0, fpscr"
#define CLGL_HARNESS_WRITE_MODE "vmsr fpscr, %0"
#endif
// FZ, in either register.
constexpr FPU_mode_type flush_bits = 1 << 24;
inline FPU_mode_type float_mode() {
    uintptr_t mode;
    __asm__ volatile(CLGL_HARNESS_READ_MODE : "=r"(mode));
    return static_cast<FPU_mode_type>(mode);
}
inline void set_float_mode(FPU_mode_type mode) {
    __asm__ volatile(CLGL_HARNESS_WRITE_MODE : : "r"(static_cast<uintptr_t>(mode)) : "memory");
}
#else
#define CLGL_HARNESS_CANNOT_FLUSH
#endif
} // namespace clgl_harness

// On other processors these are missing, so a test that needs them does not build.
#ifndef CLGL_HARNESS_CANNOT_FLUSH
// The first two keep the mode before in `before`, for the third.
inline void ForceFTZ(FPU_mode_type *before) {
    *before = clgl_harness::float_mode();
    clgl_harness::set_float_mode(*before | clgl_harness::flush_bits);
}
inline void DisableFTZ(FPU_mode_type *before) {
    *before = clgl_harness::float_mode();
    clgl_harness::set_float_mode(*before & ~clgl_harness::flush_bits);
}
inline void RestoreFPState(const FPU_mode_type *before) { clgl_harness::set_float_mode(*before); }

// ForceFTZ and RestoreFPState, with the mode in a pointer's bits.
inline void *FlushToZero() {
    FPU_mode_type before;
    ForceFTZ(&before);
    return reinterpret_cast<void *>(static_cast<uintptr_t>(before));
}
inline void UnFlushToZero(void *before) {
    clgl_harness::set_float_mode(static_cast<FPU_mode_type>(reinterpret_cast<uintptr_t>(before)));
}
#endif

#endif
