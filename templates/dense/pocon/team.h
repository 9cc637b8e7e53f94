#pragma once
#include "dense/pocon/lane.h"

LANE_FN void team_pocon(team us, kiln_uplo uplo, matrix a, const real *anorm, real *rcond, matrix ldu,
                        value *x) {
  const matrix u = upper_factor_in(uplo, a);
  const real ours = us.rank < a.rows ? split_cholesky_row(ldu, u, us.rank, normaliser(*anorm)) : splat(0);
  const real zero_or_nan = team_note_finite(us, ours, (real *)x, a.rows);
  const real inverse_norm = team_estimate_inverse_norm(us, ldu, x);
  if (us.rank == 0)
    *rcond = rcond_from(inverse_norm, a.rows, *anorm, zero_or_nan);
}
