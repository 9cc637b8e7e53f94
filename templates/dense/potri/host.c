#include "common/lapack_lane.h"
#include "dense/potri/lane.h"
#include "dense/trsm/careful.h"

void T_LAPACK(potri)(const char *uplo, const lapack_int *n, T_ELEMENT *a, const lapack_int *lda, void *info,
                     size_t uplo_length);

static void with_lapack(const lapack_member *member) {
  const lapack_array *a = &member->arrays[ARG_A];
  real info = first_zero_pivot(matrix_over(a));
  lapack_int unused;
  if (any(is_positive(info)) || has_extreme_diagonal(a))
    potri((kiln_uplo)member->arguments[ARG_UPLO].integer, matrix_over(a), &info);
  else if (a->rows > 0)
    T_LAPACK(potri)(kiln_lapack_flag(member, ARG_UPLO), &a->rows, a->data, &a->ld, &unused, 1);
  kiln_set_lapack_integer(&member->arrays[ARG_INFO], 0, (int64_t)only_lane(info));
}

static void measure_spare_column(lapack_member *member) { member->spare_length = member->arrays[ARG_A].rows; }

/* For a complex upper triangle, OpenBLAS 0.3.21 reads a column past the matrix. A copy in scratch has one. */
static kiln_status run_potri(const kiln_call *call, IGNORED const void *details) {
  const bool needs_copy = T_CPLX && call->arguments[ARG_UPLO].integer == KILN_UPPER;
  return kiln_run_lapack(
      call, &(lapack_routine){with_lapack, measure_spare_column, .clobbers = needs_copy ? 1U << ARG_A : 0});
}

HOST_ROUTES(LANE_ROUTES, LAPACK_ROUTE_BY(run_potri, NULL))
