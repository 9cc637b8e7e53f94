#pragma once
#include "dense/gecon/estimate.h"
#include "dense/gecon/rcond.h"

/* The lower triangle, transposed, is the upper factor of conj(A), whose norms are A's. */
LANE_FN matrix upper_factor_in(kiln_uplo uplo, matrix a) { return uplo == KILN_UPPER ? a : transposed(a); }

/* Makes row and column k of L D U, with D scaled. Returns 0, or NaN if the factor's row is not finite. */
LANE_FN real split_cholesky_row(matrix ldu, matrix u, int k, real scale) {
  const value root = *at(u, k, k);
  const divisor by = divisor_of(root);
  real zero_or_nan = note_finite(splat(0), root);
  *at(ldu, k, k) = from_real(reciprocal(times(times(modulus_of(root), scale), modulus_of(root))));
  for (int j = k + 1; j < u.cols; j++) {
    zero_or_nan = note_finite(zero_or_nan, *at(u, k, j));
    const value entry = quotient_of(*at(u, k, j), by);
    *at(ldu, k, j) = entry;
    *at(ldu, j, k) = conjugate(entry);
  }
  return zero_or_nan;
}

LANE_FN void pocon(kiln_uplo uplo, matrix a, const real *anorm, real *rcond, matrix ldu, value *x) {
  const real scale = normaliser(*anorm);
  real zero_or_nan = splat(0);
  for (int k = 0; k < a.rows; k++)
    zero_or_nan = plus(zero_or_nan, split_cholesky_row(ldu, upper_factor_in(uplo, a), k, scale));
  *rcond = rcond_from(estimate_inverse_norm(ldu, x), a.rows, *anorm, zero_or_nan);
}
