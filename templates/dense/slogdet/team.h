#pragma once
#include "dense/getrf/team.h"
#include "dense/slogdet/lane.h"

/* Every thread gets the result. The columns' exponents pass through the pivots' places. */
LANE_FN wide_value team_wide_determinant(team us, matrix a, matrix factors, real *ipiv) {
  rolled_for (int col = us.rank; col < a.cols; col += us.size)
    ipiv[col] = copy_column_into_range(column_of(factors, col), column_of(a, col));
  meet(us);
  real exponent = splat(0), info = splat(0);
  rolled_for (int col = 0; col < a.cols; col++)
    exponent = plus(exponent, ipiv[col]);
  meet(us);
  team_getrf(us, factors, ipiv, &info);
  return determinant_of_factors(factors, ipiv, exponent);
}

LANE_FN void team_slogdet(team us, matrix a, value *sign, real *logabsdet, matrix factors, real *ipiv) {
  const wide_value det = team_wide_determinant(us, a, factors, ipiv);
  if (us.rank == 0)
    take_sign_and_logarithm(det, sign, logabsdet);
}
