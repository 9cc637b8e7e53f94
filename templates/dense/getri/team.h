/* A thread takes a row of the inverse. */
#pragma once
#include "dense/getri/lane.h"
#include "dense/getrs/team.h"

LANE_FN void team_getri(team us, matrix a, const real *ipiv, real *info, value *held) {
  const real failure = first_zero_pivot(a);
  const bool has_row = us.rank < a.rows;
  if (us.rank == 0)
    *info = failure;
  team_invert_upper(us, a);
  rolled_for (int col = a.cols - 2; col >= 0; col--) {
    if (has_row && us.rank > col)
      set_multiplier_aside(a, us.rank, col, held);
    meet(us);
    if (has_row)
      solve_strip_by_multipliers(a, us.rank, 1, col, held);
    meet(us);
  }
  team_apply_pivots(us, transposed(a), ipiv, true);
  team_spoil(us, transposed(a), is_positive(failure));
}
