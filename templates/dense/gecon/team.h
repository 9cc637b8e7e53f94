#pragma once
#include "dense/gecon/lane.h"

LANE_FN void team_gecon(team us, kiln_norm norm, matrix a, const real *anorm, real *rcond, matrix ldu,
                        value *x) {
  const real ours = us.rank < a.rows ? split_lu_row(ldu, a, us.rank, normaliser(*anorm)) : splat(0);
  const real zero_or_nan = team_note_finite(us, ours, (real *)x, a.rows);
  const real inverse_norm = team_estimate_inverse_norm(us, for_norm(norm, ldu), x);
  if (us.rank == 0)
    *rcond = rcond_from(inverse_norm, a.rows, *anorm, zero_or_nan);
}
