#pragma once
#include "dense/gecon/estimate.h"
#include "dense/gecon/rcond.h"

/* The infinity-norm is the 1-norm of the transpose. */
LANE_FN matrix for_norm(kiln_norm norm, matrix ldu) { return norm == KILN_ONE_NORM ? ldu : transposed(ldu); }

/* Makes row k of L D U, with D scaled. Returns 0, or NaN if the factors' row is not finite. */
LANE_FN real split_lu_row(matrix ldu, matrix a, int k, real scale) {
  const value pivot = *at(a, k, k);
  const divisor by = divisor_of(pivot);
  real zero_or_nan = note_finite(splat(0), pivot);
  for (int j = 0; j < k; j++) {
    zero_or_nan = note_finite(zero_or_nan, *at(a, k, j));
    *at(ldu, k, j) = *at(a, k, j);
  }
  *at(ldu, k, k) = scaled(by.inverse, over(by.prescale, scale));
  for (int j = k + 1; j < a.cols; j++) {
    zero_or_nan = note_finite(zero_or_nan, *at(a, k, j));
    *at(ldu, k, j) = quotient_of(*at(a, k, j), by);
  }
  return zero_or_nan;
}

LANE_FN void gecon(kiln_norm norm, matrix a, const real *anorm, real *rcond, matrix ldu, value *x) {
  const real scale = normaliser(*anorm);
  real zero_or_nan = splat(0);
  for (int k = 0; k < a.rows; k++)
    zero_or_nan = plus(zero_or_nan, split_lu_row(ldu, a, k, scale));
  *rcond = rcond_from(estimate_inverse_norm(for_norm(norm, ldu), x), a.rows, *anorm, zero_or_nan);
}
