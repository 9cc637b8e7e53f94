#include "dense/getrf/host.h"
#include "dense/slogdet/determinant.h"

/* The spare elements hold the scaled A, and then its factors. */
static void measure(lapack_member *member) {
  const lapack_int n = member->arrays[ARG_A].rows;
  member->spare_length = 2 * n * n;
  member->liwork = member->lrwork = n;
}

static void with_lapack(const lapack_member *member) {
  const lapack_array *a = &member->arrays[ARG_A];
  const lapack_int n = a->rows;
  const lapack_array in_range = {member->spare, n, n, max(n, 1)};
  const real exponent = copy_into_range(matrix_over(&in_range), matrix_over(a));
  lapack_int first_zero;
  const lapack_array factors = copy_at(element_at(&in_range, 0, n), &in_range);
  const lapack_array ipiv = {member->iwork, n, 1, max(n, 1)}, info = {&first_zero, 1, 1, 1};
  lapack_getrf(&factors, &in_range, &ipiv, &info);
  take_sign_and_logarithm(
      determinant_of_factors(matrix_over(&factors), integers_as_reals(member->rwork, &ipiv), exponent),
      member->arrays[ARG_SIGN].data, member->arrays[ARG_LOGABSDET].data);
}

static const lapack_routine lapack = {.run = with_lapack, .measure = measure};

HOST_ROUTES(LANE_ROUTES, LAPACK_ROUTE(&lapack))
