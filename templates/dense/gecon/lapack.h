/* What gecon and pocon share on LAPACK's route. LAPACK gives up on a matrix near the ends of the range, and
   some versions print or loop on bad input, so it gets a scaled copy, and only if that is finite. */
#pragma once
#include "common/lapack_lane.h"
#include "dense/gecon/rcond.h"

/* The second workspace has integers in s and d, and reals in c and z. */
static inline void measure_estimate(lapack_member *member) {
  const lapack_int n = member->arrays[ARG_A].rows;
  member->lwork = 4 * n;
  member->liwork = 2 * n;
}

static inline void scale_triangle(const lapack_array *a, kiln_part part, T_REAL factor) {
  for (int64_t j = 0; j < a->cols; j++)
    for (int64_t i = part_begin(part, j), end = part_end(part, j, a->rows); i < end; i++)
      *element_at(a, i, j) *= factor;
}

static inline bool is_worth_estimating(const lapack_array *a, kiln_part part, T_REAL anorm) {
  for (int64_t k = 0; k < a->rows; k++)
    if (*element_at(a, k, k) == 0)
      return false;
  return a->rows > 0 && anorm > 0 && isfinite(anorm) && is_finite_part(a, part);
}

static inline real anorm_of(const lapack_member *member) {
  return *(const real *)member->arrays[ARG_ANORM].data;
}

/* A solve that overflowed may have left NaN. */
static inline void store_rcond(const lapack_member *member, T_REAL estimate, bool has_finite_factors) {
  *(real *)member->arrays[ARG_RCOND].data =
      settled_rcond(splat(isnan(estimate) ? 0 : estimate), (int)member->arrays[ARG_A].rows, anorm_of(member),
                    splat(has_finite_factors ? 0 : NAN));
}
