/* The steps round syevd's are for its teams, which may have fewer threads than rows. */
#pragma once
#include "dense/syevd/team.h"
#include "dense/sygvd/lane.h"

#undef THREAD_FUNCTION
#define THREAD_FUNCTION sygvd

LANE_FN value less_earlier_columns(matrix l, int row, int col) {
  value rest = *at(l, row, col);
  partly_unrolled_for (int k = 0; k < col; k++)
    rest = minus_conjugate_product(rest, *at(l, row, k), *at(l, col, k));
  return rest;
}

/* Every thread works out each pivot, and so gets the info. The team meets at the end. */
LANE_FN real small_team_cholesky(team us, matrix l) {
  real info = splat(0);
  rolled_for (int col = 0; col < l.cols; col++) {
    const real pivot = real_part(less_earlier_columns(l, col, col));
    const real root = square_root(pivot), inverse = reciprocal(root);
    info = note_pivot(info, l, col, pivot);
    rolled_for (int row = col + 1 + us.rank; row < l.rows; row += us.size)
      *at(l, row, col) = scaled(less_earlier_columns(l, row, col), inverse);
    meet(us);
    if (us.rank == 0)
      *at(l, col, col) = from_real(root);
  }
  meet(us);
  return info;
}

/* A thread takes whole columns. The team meets before and after. */
LANE_FN void substitute_by_columns(team us, substitution task) {
  meet(us);
  rolled_for (int col = us.rank; col < task.x.cols; col += us.size) {
    substitution ours = task;
    ours.x = column_of(task.x, col);
    substitute(ours);
  }
  meet(us);
}

LANE_FN void team_sygvd(team us, kiln_job job, kiln_uplo uplo, matrix a, matrix b, real *w, real *info,
                        value *work) {
  real failure = splat(0), scale = splat(1);
  if (!us.sweeper.is_warp_idle) {
    failure = small_team_cholesky(us, lower_view(uplo, b));
    scale = pencil_scale(uplo, a, b, failure);
    meet(us);
    rolled_for (int col = us.rank; col < a.cols; col += us.size)
      complete_column(lower_view(uplo, a), col, scale);
    rolled_for (int which = 0; which < BACK_TO_VECTORS; which++)
      substitute_by_columns(us, pencil_substitution(which, uplo, a, b));
  }
  team_syevd(us, job, KILN_LOWER, a, w, info, work);
  if (job == KILN_VECTORS)
    substitute_by_columns(us, pencil_substitution(BACK_TO_VECTORS, uplo, a, b));
  rolled_for (int k = us.rank; k < a.rows; k += us.size)
    w[k] = times(w[k], reciprocal(scale));
  if (us.rank == 0)
    *info = pencil_info(failure, *info, a.rows);
}
