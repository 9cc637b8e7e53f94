/* The solver steps, by the typed calls' own algorithms. runtime/fusion/formula.h says what each takes. */
#pragma once
#include "fusion/formula/pointwise.h"

/* Pivots, values and `info` are reals. A status is read by its real part alone. */
LANE_FN real *reals_in(matrix place) { return (real *)place.first; }

STEP_FN void gesv_step(crew us, matrix status, matrix a, matrix b, matrix work) {
  TOGETHER(gesv, a, reals_in(work), b, reals_in(status));
  finish_step(us);
}

STEP_FN void posv_step(crew us, matrix status, matrix a, matrix b) {
  TOGETHER(posv, KILN_LOWER, a, b, reals_in(status));
  finish_step(us);
}

STEP_FN void trsm_step(crew us, matrix status, matrix a, matrix b, kiln_uplo uplo) {
  mask is_singular = is_zero(*a.first);
  for (int k = 1; k < a.rows; k++)
    is_singular = either(is_singular, is_zero(*at(a, k, k)));
  TOGETHER(trsm, KILN_LEFT, uplo, KILN_NOTRANS, KILN_NONUNIT, from_real(splat(1)), a, b);
  POINTWISE(status, from_real(truth_of(is_singular)));
}

STEP_FN void inverse_step(crew us, matrix status, matrix a, matrix factors, matrix work) {
  TOGETHER(inverse, a, reals_in(status), factors, reals_in(work));
  finish_step(us);
}

STEP_FN void cholesky_step(crew us, matrix status, matrix a) {
  TOGETHER(potrf, KILN_LOWER, a, reals_in(status));
  finish_step(us);
  POINTWISE(a, row >= col ? *at(a, row, col) : from_real(splat(0)));
}

/* The values come first in `work`. */
LANE_FN void take_values(crew us, matrix values, matrix work) {
  const matrix column = transposed(values);
  finish_step(us);
  POINTWISE(column, from_real(reals_in(work)[row]));
}

STEP_FN void eigh_step(crew us, matrix status, matrix a, matrix w, matrix work) {
  TOGETHER(syevd, KILN_VECTORS, KILN_LOWER, a, reals_in(work), reals_in(status), work.first + w.cols);
  take_values(us, w, work);
}

STEP_FN void svd_step(crew us, matrix status, matrix u, matrix s, matrix vt, matrix work) {
  TOGETHER(gesvd, u.rows >= vt.cols ? u : vt, reals_in(work), u, vt, reals_in(status), work.first + s.cols);
  take_values(us, s, work);
}

STEP_FN void qr_step(crew us, matrix status, matrix a, matrix r, matrix work) {
  TOGETHER(geqrf, a, work.first);
  POINTWISE(r, row <= col ? *at(a, row, col) : from_real(splat(0)));
  TOGETHER(orgqr, block_of(a, 0, 0, a.rows, r.rows), r.rows, work.first);
  POINTWISE(status, from_real(splat(0)));
}

/* x * 2^exponent, or NaN if the exponent is. */
LANE_FN real with_exponent(real x, real exponent) {
  const real far = splat(4 * T_LIMIT(MAX_EXP));
  lane_numbers numbers = {plus(x, minus(exponent, exponent))};
  const lane_numbers exponents = {larger(smaller(exponent, far), negative(far))};
  for (int lane = 0; lane < BUNDLE_LANES; lane++)
    numbers.lanes[lane] = T_LIBM(ldexp)(numbers.lanes[lane], (int)exponents.lanes[lane]);
  return numbers.whole;
}

STEP_FN void det_step(crew us, matrix status, matrix to, matrix a, matrix work) {
  const wide_value det = TOGETHER(wide_determinant, a, a, reals_in(work));
  POINTWISE(to, value_of(with_exponent(real_part(det.mantissa), det.exponent),
                         with_exponent(imaginary_part(det.mantissa), det.exponent)));
  POINTWISE(status, from_real(splat(0)));
}

/* It has no team's form, so one thread does it. */
STEP_FN void lstsq_step(crew us, matrix status, matrix x, matrix a, matrix b, matrix work) {
  const int longer = a.rows > a.cols ? a.rows : a.cols;
  const matrix factors = matrix_of(work.first, a.rows, a.cols, 1, a.rows);
  const matrix sides = matrix_of(at(factors, 0, a.cols), longer, b.cols, 1, longer);
  value *column = at(sides, 0, b.cols);
  real *rank = (real *)(column + a.cols);
  if (first_row_for(us) == 0)
    lstsq(splat(-1), a, b, x, rank, reals_in(status), factors, sides, column, rank + 1);
  finish_step(us);
}
