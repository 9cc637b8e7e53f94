#pragma once
#include "dense/getrf/lane.h"
#include "dense/slogdet/determinant.h"

/* The exponent is NaN if a is not finite. `factors` may be a itself. */
LANE_FN wide_value wide_determinant(matrix a, matrix factors, real *ipiv) {
  const real exponent = copy_into_range(factors, a);
  real info;
  getrf(factors, ipiv, &info);
  return determinant_of_factors(factors, ipiv, exponent);
}

LANE_FN void slogdet(matrix a, value *sign, real *logabsdet, matrix factors, real *ipiv) {
  take_sign_and_logarithm(wide_determinant(a, factors, ipiv), sign, logabsdet);
}
