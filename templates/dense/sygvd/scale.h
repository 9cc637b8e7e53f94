/* How every route scales A, and reports B's failure. */
#pragma once
#include "common/range.h"

/* Transposed, an upper triangle is the lower one of the conjugate matrix. */
LANE_FN matrix lower_view(kiln_uplo uplo, matrix a) { return uplo == KILN_LOWER ? a : transposed(a); }

/* The factor for A. It is NaN where B has no finite factor, and the eigensolver then spoils the results. An
   infinite pivot is the only such case that Cholesky passes. */
LANE_FN real pencil_scale(kiln_uplo uplo, matrix a, matrix b, real cholesky_info) {
  real scale = factor_into_range(sizes_of_entries(lower_view(uplo, a), HERMITIAN_LOWER).largest);
  for (int k = 0; k < b.rows; k++)
    scale = plus_times(scale, real_part(*at(b, k, k)), splat(0));
  return choose(is_positive(cholesky_info), splat(NAN), scale);
}

/* Scales a column of the lower triangle, and mirrors it. */
LANE_FN void complete_column(matrix lower, int col, real scale) {
  *at(lower, col, col) = scaled(real_diagonal(lower, col), scale);
  for (int i = col + 1; i < lower.rows; i++) {
    const value entry = scaled(*at(lower, i, col), scale);
    *at(lower, i, col) = entry;
    *at(lower, col, i) = conjugate(entry);
  }
}

LANE_FN real pencil_info(real cholesky_info, real eigensolver_info, int order) {
  return choose(is_positive(cholesky_info), plus(cholesky_info, from_int(order)), eigensolver_info);
}
