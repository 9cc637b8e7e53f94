#include "common/lapack_lane.h"
#include "dense/getri/lane.h"
#include "dense/trsm/careful.h"

void T_LAPACK(getri)(const lapack_int *n, T_ELEMENT *a, const lapack_int *lda, const void *ipiv,
                     T_ELEMENT *work, const lapack_int *lwork, void *info);

enum { WIDEST_PANEL = 64 }; /* LAPACK fits itself to the room */

static void measure(lapack_member *member) {
  member->lrwork = member->arrays[ARG_A].rows;
  member->lwork = WIDEST_PANEL * member->arrays[ARG_A].rows + 1;
}

static bool has_stray_pivot(const lapack_array *ipiv) {
  for (int64_t i = 0; i < ipiv->rows; i++)
    if (kiln_lapack_integer(ipiv, i) < 1 || kiln_lapack_integer(ipiv, i) > ipiv->rows)
      return true;
  return false;
}

/* LAPACK ignores the last pivot, which after getrf names its own row. */
static bool moves_last_row(const lapack_array *ipiv) {
  return ipiv->rows > 0 && kiln_lapack_integer(ipiv, ipiv->rows - 1) != ipiv->rows;
}

static void with_lapack(const lapack_member *member) {
  const lapack_array *a = &member->arrays[ARG_A], *ipiv = &member->arrays[ARG_IPIV];
  real info = first_zero_pivot(matrix_over(a));
  lapack_int unused;
  if (any(is_positive(info)) || has_stray_pivot(ipiv))
    fill(a, element_of(NAN, NAN));
  else if (has_extreme_diagonal(a) || moves_last_row(ipiv))
    getri(matrix_over(a), integers_as_reals(member->rwork, ipiv), &info, member->work);
  else
    T_LAPACK(getri)(&a->rows, a->data, &a->ld, ipiv->data, member->work, &member->lwork, &unused);
  kiln_set_lapack_integer(&member->arrays[ARG_INFO], 0, (int64_t)only_lane(info));
}

static const lapack_routine lapack = {.run = with_lapack, .measure = measure};

HOST_ROUTES(LANE_ROUTES, LAPACK_ROUTE(&lapack))
