/* What every route of gecon and pocon answers at the edges. */
#pragma once
#include "common/lane.h"

/* A running test of entries, which stays 0 while they are finite. */
LANE_FN real note_finite(real zero_or_nan, value entry) {
  const real with_re = plus_times(zero_or_nan, real_part(entry), splat(0));
  return T_CPLX ? plus_times(with_re, imaginary_part(entry), splat(0)) : with_re;
}

/* `estimate` counts only for a positive and finite norm. */
LANE_FN real settled_rcond(real estimate, int order, real anorm, real zero_or_nan) {
  const real usual = choose(both(is_positive(anorm), is_finite(anorm)), estimate, splat(0));
  const mask is_sound = both(less_or_equal(splat(0), anorm), equal(zero_or_nan, splat(0)));
  return choose(is_sound, order == 0 ? splat(1) : usual, splat(NAN));
}

/* For the inverse of the matrix as scaled by normaliser(anorm). */
LANE_FN real rcond_from(real inverse_norm, int order, real anorm, real zero_or_nan) {
  return settled_rcond(over(reciprocal(inverse_norm), times(anorm, normaliser(anorm))), order, anorm,
                       zero_or_nan);
}

#ifdef KERNEL
#include "common/team.h"

/* Joins the threads' tests, by way of a real for each of `count` threads. The team meets before and after it
   reads them. */
LANE_FN real team_note_finite(team us, real ours, real *notes, int count) {
  if (us.rank < count)
    notes[us.rank] = ours;
  meet(us);
  rolled_for (int other = 0; other < count; other++)
    ours = plus(ours, notes[other]);
  meet(us);
  return ours;
}
#endif
