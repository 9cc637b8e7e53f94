/* The steps before and after LU that give a determinant, as a mantissa and an exponent. */
#pragma once
#include "common/logarithm.h"
#include "common/modulus.h"
#include "common/range.h"

/* Copies a column, scaled so that LU neither overflows nor works on subnormal numbers; that changes no choice
   of pivot. Returns what the determinant's exponent must gain, or NaN if the column is not finite. */
LANE_FN real copy_column_into_range(matrix to, matrix from) {
  entry_sizes sizes = {splat(0), splat(0)};
  for (int i = 0; i < from.rows; i++) {
    note_size(*at(from, i, 0), &sizes.largest, &sizes.zero_or_nan);
    *at(to, i, 0) = *at(from, i, 0);
  }
  const real factor = factor_into_range(sizes.largest);
  if (any(opposite(equal(factor, splat(1)))))
    for (int i = 0; i < to.rows; i++)
      *at(to, i, 0) = scaled(*at(to, i, 0), factor);
  return minus(sizes.zero_or_nan, exponent_of_power(factor));
}

LANE_FN real copy_into_range(matrix to, matrix from) {
  real exponent = splat(0);
  for (int j = 0; j < from.cols; j++)
    exponent = plus(exponent, copy_column_into_range(column_of(to, j), column_of(from, j)));
  return exponent;
}

/* det(P L U) * 2^exponent. The mantissa is 0 for a singular matrix, and otherwise |re| + |im| is in [1/2, 1],
   unless the factors are not finite. */
LANE_FN wide_value determinant_of_factors(matrix factors, const real *ipiv, real exponent) {
  wide_value product = wide_value_of(from_real(splat(1)), exponent);
  for (int k = 0; k < factors.rows; k++) {
    const value pivot = *at(factors, k, k);
    product = wide_product(product, choose_value(equal(ipiv[k], from_int(k + 1)), pivot, negated(pivot)));
  }
  return product;
}

LANE_FN void take_sign_and_logarithm(wide_value det, value *sign, real *logabsdet) {
  const mask is_singular = is_zero(det.mantissa);
  const real zero_or_nan = plus_times(splat(0), plus(det.exponent, one_norm(det.mantissa)), splat(0));
  const real logarithm = wide_logarithm(modulus_of(det.mantissa), det.exponent);
  *sign = sum_of(choose_value(is_singular, from_real(splat(0)), phase_of(det.mantissa)),
                 value_of(zero_or_nan, zero_or_nan));
  *logabsdet = plus(choose(is_singular, splat(-INFINITY), logarithm), zero_or_nan);
}
