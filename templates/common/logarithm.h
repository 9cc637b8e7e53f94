/* Numbers with an exponent of their own, and the natural logarithm. They use only the vocabulary's
   arithmetic, and so give the same bits wherever it does. */
#pragma once
#include "common/lane.h"

/* The exponent's bits become the last of a number whose unit is 1. */
LANE_FN native native_exponent(native power) {
  const T_REAL whole = 1 / T_LIMIT(EPSILON), bias = T_LIMIT(MAX_EXP) - 1;
  return from_bits(bits_of(power) >> (T_LIMIT(MANT_DIG) - 1) | bits_of(native_splat(whole))) - (whole + bias);
}

/* Of a positive, normal power of two. */
LANE_FN real exponent_of_power(real power) {
  return real_of(native_exponent(power.low), native_exponent(high_of(power)));
}

/* mantissa * 2^exponent */
typedef struct {
  value mantissa;
  real exponent;
} wide_value;

/* The same number, with its mantissa as near to [1/2, 1) as `normaliser` brings it. */
LANE_FN wide_value wide_value_of(value mantissa, real exponent) {
  const real factor = normaliser(one_norm(mantissa));
  const wide_value wide = {scaled(mantissa, factor), minus(exponent, exponent_of_power(factor))};
  return wide;
}

LANE_FN wide_value wide_product(wide_value wide, value factor) {
  const wide_value other = wide_value_of(factor, splat(0));
  return wide_value_of(product_of(wide.mantissa, other.mantissa), plus(wide.exponent, other.exponent));
}

/* For x within a factor of sqrt(2) of 1, by the series of 2 atanh((x - 1) / (x + 1)). Its first term is
   written as x - 1, which is exact, less a small part. */
LANE_FN real logarithm_near_one(real x) {
  enum { LAST_POWER = T_BITS == 32 ? 9 : 21 };
  const real excess = minus(x, splat(1)), ratio = over(excess, plus(x, splat(1))),
             square = times(ratio, ratio);
  real tail = splat((T_REAL)2 / (T_REAL)LAST_POWER);
  unrolled_for (int power = LAST_POWER - 2; power > 1; power -= 2)
    tail = plus_times(splat((T_REAL)2 / (T_REAL)power), tail, square);
  return minus_times(excess, ratio, minus_times(excess, square, tail));
}

/* log(x * 2^exponent), for a positive and normal x below a quarter of the largest number. */
LANE_FN real wide_logarithm(real x, real exponent) {
  const T_REAL root_of_half = (T_REAL)0.70710678118654752;
  const T_REAL log_two_head = (T_REAL)0.693359375, log_two_tail = (T_REAL)-2.1219444005469058e-4;
  const real factor = normaliser(times(x, splat(root_of_half)));
  const real twos = minus(exponent, exponent_of_power(factor));
  const real small_parts = plus_times(logarithm_near_one(times(x, factor)), twos, splat(log_two_tail));
  return plus_times(small_parts, twos, splat(log_two_head));
}
