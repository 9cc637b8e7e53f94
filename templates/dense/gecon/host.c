#include "dense/gecon/lapack.h"

void T_LAPACK(gecon)(const char *norm, const lapack_int *n, const T_ELEMENT *a, const lapack_int *lda,
                     const T_REAL *anorm, T_REAL *rcond, T_ELEMENT *work, void *second_work, void *info,
                     size_t norm_length);

static void with_lapack(const lapack_member *member) {
  const lapack_array *a = &member->arrays[ARG_A];
  const bool has_finite_factors = is_finite_part(a, KILN_PART_WHOLE);
  const T_REAL scale = only_lane(normaliser(anorm_of(member))), anorm = only_lane(anorm_of(member)) * scale;
  const char *norm = member->arguments[ARG_NORM].integer == KILN_ONE_NORM ? "1" : "I";
  T_REAL rcond = 0;
  lapack_int info;
  scale_triangle(a, KILN_PART_UPPER, scale);
  if (is_worth_estimating(a, KILN_PART_WHOLE, anorm))
    T_LAPACK(gecon)(norm, &a->rows, a->data, &a->ld, &anorm, &rcond, member->work, member->iwork, &info, 1);
  store_rcond(member, rcond, has_finite_factors);
}

static const lapack_routine lapack = {with_lapack, measure_estimate, .clobbers = 1U << ARG_A};

HOST_ROUTES(LANE_ROUTES, LAPACK_ROUTE(&lapack))
