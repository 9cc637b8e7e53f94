/* With B = F F^H, the eigenvalues are those of inverse(F) A inverse(F^H), and that matrix's vectors are F^H
 * X. */
#pragma once
#include "dense/potrf/lane.h"
#include "dense/syevd/lane.h"
#include "dense/sygvd/scale.h"
#include "dense/trsm/lane.h"

enum { FROM_THE_LEFT, FROM_THE_RIGHT, BACK_TO_VECTORS, PENCIL_SOLVES };

/* F is L or U^H. */
LANE_FN substitution pencil_substitution(int which, kiln_uplo uplo, matrix a, matrix b) {
  const bool adjoint = (uplo == KILN_LOWER) != (which == FROM_THE_LEFT);
  return trsm_substitution(which == FROM_THE_RIGHT ? KILN_RIGHT : KILN_LEFT, uplo,
                           adjoint ? KILN_CONJTRANS : KILN_NOTRANS, KILN_NONUNIT, b, a);
}

/* The loop lets the three solves share their code. */
LANE_FN void sygvd(kiln_job job, kiln_uplo uplo, matrix a, matrix b, real *w, real *info, value *work) {
  const real failure = cholesky(lower_view(uplo, b)), scale = pencil_scale(uplo, a, b, failure);
  for (int col = 0; col < a.cols; col++)
    complete_column(lower_view(uplo, a), col, scale);
  rolled_for (int which = 0; which < PENCIL_SOLVES; which++) {
    if (which == BACK_TO_VECTORS)
      syevd(job, KILN_LOWER, a, w, info, work);
    if (which != BACK_TO_VECTORS || job == KILN_VECTORS)
      substitute(pencil_substitution(which, uplo, a, b));
  }
  const real unscale = reciprocal(scale);
  for (int k = 0; k < a.rows; k++)
    w[k] = times(w[k], unscale);
  *info = pencil_info(failure, *info, a.rows);
}
