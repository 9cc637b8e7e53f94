/* A thread takes a row of the upper triangle. */
#pragma once
#include "dense/potri/lane.h"

LANE_FN void team_potri(team us, kiln_uplo uplo, matrix a, real *info) {
  const matrix x = as_upper(uplo, a);
  const real failure = first_zero_pivot(x);
  if (us.rank == 0)
    *info = failure;
  team_invert_upper(us, x);
  rolled_for (int col = 0; col < x.cols; col++) {
    tile t;
    clear_strip(&t, 1);
    if (us.rank <= col)
      find_square_strip(&t, x, us.rank, 1, col, nan_if_failed(failure));
    meet(us);
    if (us.rank <= col)
      *at(x, us.rank, col) = t.entry[0][0];
    if (us.rank == col)
      make_diagonal_real(x, col);
  }
}
