/* Included ahead of source that is compiled at run time: what NVRTC and hiprtc give without a header. */
#pragma once
#include "tests/sim/kernel.h"

#include <stdbool.h>

#define KILN_SIMULATED 1
#define __device__
#define __host__
#define __forceinline__ inline

/* ---- Mathematics. <math.h> would bring names that such source is free to use. ---- */

#define SIM_UNARY(name)                                                                                      \
  double name(double);                                                                                       \
  float name##f(float);
#define SIM_BINARY(name)                                                                                     \
  double name(double, double);                                                                               \
  float name##f(float, float);

// clang-format off
SIM_UNARY(ceil) SIM_UNARY(floor) SIM_UNARY(trunc) SIM_UNARY(rint) SIM_UNARY(nearbyint) SIM_UNARY(round)
SIM_UNARY(fabs) SIM_UNARY(sqrt) SIM_UNARY(cbrt) SIM_UNARY(erf) SIM_UNARY(erfc)
SIM_UNARY(exp) SIM_UNARY(exp2) SIM_UNARY(expm1) SIM_UNARY(log) SIM_UNARY(log2) SIM_UNARY(log10) SIM_UNARY(log1p)
SIM_UNARY(sin) SIM_UNARY(cos) SIM_UNARY(tan) SIM_UNARY(asin) SIM_UNARY(acos) SIM_UNARY(atan)
SIM_UNARY(sinh) SIM_UNARY(cosh) SIM_UNARY(tanh)
SIM_BINARY(pow) SIM_BINARY(fmin) SIM_BINARY(fmax) SIM_BINARY(fmod) SIM_BINARY(copysign) SIM_BINARY(hypot)
SIM_BINARY(atan2)
double fma(double, double, double);
// clang-format on
float fmaf(float, float, float);
double ldexp(double, int);
float ldexpf(float, int);

#define isnan(x) __builtin_isnan(x)
#define isinf(x) (__builtin_isinf(x) != 0)
#define isfinite(x) __builtin_isfinite(x)
#define signbit(x) (__builtin_signbit(x) != 0)
static inline double rsqrt(double x) { return 1 / sqrt(x); }
static inline float rsqrtf(float x) { return (float)rsqrt(x); }

/* ---- Bits ---- */

#define SIM_REINTERPRET(name, from, to)                                                                      \
  static inline to name(from x) {                                                                            \
    return (union {                                                                                          \
             from given;                                                                                     \
             to taken;                                                                                       \
           }){x}                                                                                             \
        .taken;                                                                                              \
  }

SIM_REINTERPRET(__float_as_uint, float, unsigned)
SIM_REINTERPRET(__uint_as_float, unsigned, float)
SIM_REINTERPRET(__float_as_int, float, int)
SIM_REINTERPRET(__int_as_float, int, float)
SIM_REINTERPRET(__double_as_longlong, double, long long)
SIM_REINTERPRET(__longlong_as_double, long long, double)

static inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const unsigned long long bytes = (unsigned long long)high << 32 | low;
  unsigned chosen = 0;
  for (int i = 0; i < 4; i++)
    chosen |= (unsigned)(bytes >> 8 * (selector >> 4 * i & 7) & 0xFF) << 8 * i;
  return chosen;
}

/* ---- Matrix instructions. Each takes sum, a and b. The operands are words, as memory would have them. ----
 */

#if defined(KILN_ROCM)
#define mfma_16x16x16_f16(...) sim_multiply_fragments(SIM_SITE, SIM_F16, __VA_ARGS__)
#define mfma_16x16x16_bf16(...) sim_multiply_fragments(SIM_SITE, SIM_BF16, __VA_ARGS__)
#define mfma_16x16x16_i8(...) sim_multiply_fragments(SIM_SITE, SIM_I8, __VA_ARGS__)
#define mfma_16x16x32_i8(...) sim_multiply_fragments(SIM_SITE, SIM_DEEP_I8, __VA_ARGS__)
#define mfma_16x16x4_f64(...) sim_multiply_fragments(SIM_SITE, SIM_F64, __VA_ARGS__)
#else
#define mma_m16n8k16_f16(...) sim_multiply_fragments(SIM_SITE, SIM_F16, __VA_ARGS__)
#define mma_m16n8k16_bf16(...) sim_multiply_fragments(SIM_SITE, SIM_BF16, __VA_ARGS__)
#define mma_m16n8k32_i8(...) sim_multiply_fragments(SIM_SITE, SIM_I8, __VA_ARGS__)
#define mma_m8n8k4_f64(...) sim_multiply_fragments(SIM_SITE, SIM_F64, __VA_ARGS__)
#define mma_m16n8k4_f64(...) sim_multiply_fragments(SIM_SITE, SIM_TALL_F64, __VA_ARGS__)
#define load_matrices(...) sim_load_matrices(SIM_SITE, 0, __VA_ARGS__)
#define load_transposed_matrices(...) sim_load_matrices(SIM_SITE, 1, __VA_ARGS__)
#define copy_in_background sim_copy_begin
#define commit_copies sim_copy_commit
#define wait_for_copies sim_copy_wait
#endif
