#include "dense/gecon/lapack.h"

void T_LAPACK(pocon)(const char *uplo, const lapack_int *n, const T_ELEMENT *a, const lapack_int *lda,
                     const T_REAL *anorm, T_REAL *rcond, T_ELEMENT *work, void *second_work, void *info,
                     size_t uplo_length);

static void with_lapack(const lapack_member *member) {
  const lapack_array *a = &member->arrays[ARG_A];
  const kiln_part part = triangle(member->arguments[ARG_UPLO].integer);
  const bool has_finite_factor = is_finite_part(a, part);
  const T_REAL scale = only_lane(normaliser(square_root(anorm_of(member))));
  const T_REAL anorm = only_lane(anorm_of(member)) * scale * scale;
  const char *uplo = kiln_lapack_flag(member, ARG_UPLO);
  T_REAL rcond = 0;
  lapack_int info;
  scale_triangle(a, part, scale);
  if (is_worth_estimating(a, part, anorm))
    T_LAPACK(pocon)(uplo, &a->rows, a->data, &a->ld, &anorm, &rcond, member->work, member->iwork, &info, 1);
  store_rcond(member, rcond, has_finite_factor);
}

static const lapack_routine lapack = {with_lapack, measure_estimate, .clobbers = 1U << ARG_A};

HOST_ROUTES(LANE_ROUTES, LAPACK_ROUTE(&lapack))
