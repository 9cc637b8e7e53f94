/* LAPACK's sygvd step by step, so that B's pivots are judged as potrf's are, and the eigensolver gets only
   finite matrices. */
#include "dense/potrf/host.h"
#include "common/lapack_lane.h"
#include "dense/syevd/lapack.h"
#include "dense/sygvd/scale.h"

void T_LAPACK_HE(gst)(const lapack_int *type, const char *uplo, const lapack_int *n, T_ELEMENT *a,
                      const lapack_int *lda, T_ELEMENT *b, const lapack_int *ldb, void *info,
                      size_t uplo_length);

static void measure(lapack_member *member) {
  measure_diagonal(member);
  measure_eigenproblem(member);
}

static real info_in(const lapack_member *member) {
  return splat((T_REAL)kiln_lapack_integer(&member->arrays[ARG_INFO], 0));
}

static real factor_b(const lapack_member *member) {
  lapack_member of_b = *member;
  of_b.arrays[ARG_A] = member->arrays[ARG_B];
  lapack_potrf(&of_b);
  return info_in(member);
}

static void solve_reduced_problem(const lapack_member *member) {
  const lapack_array *a = &member->arrays[ARG_A], *b = &member->arrays[ARG_B];
  const char *uplo = kiln_lapack_flag(member, ARG_UPLO), *op = *uplo == 'L' ? "C" : "N";
  const lapack_int first_type = 1;
  const T_ELEMENT one = 1;
  lapack_int unused;
  T_LAPACK_HE(gst)(&first_type, uplo, &a->rows, a->data, &a->ld, b->data, &b->ld, &unused, 1);
  solve_eigenproblem(member);
  if (member->arguments[ARG_JOB].integer == KILN_VECTORS)
    T_LAPACK(trsm)
  ("L", uplo, op, "N", &a->rows, &a->cols, &one, b->data, &b->ld, a->data, &a->ld, 1, 1, 1, 1);
}

static void with_lapack(const lapack_member *member) {
  const kiln_uplo uplo = (kiln_uplo)member->arguments[ARG_UPLO].integer;
  const matrix a = matrix_over(&member->arrays[ARG_A]), b = matrix_over(&member->arrays[ARG_B]);
  const real failure = factor_b(member), scale = pencil_scale(uplo, a, b, failure);
  for (int col = 0; col < a.cols; col++)
    complete_column(lower_view(uplo, a), col, scale);
  if (any(is_finite(scale)))
    solve_reduced_problem(member);
  else
    spoil_eigenproblem(member);
  real *w = member->arrays[ARG_W].data;
  for (int k = 0; k < a.rows; k++)
    w[k] = over(w[k], scale);
  /* For a failure to converge, LAPACK's syevd may give more than n. */
  const real info = pencil_info(failure, smaller(info_in(member), from_int(a.rows)), a.rows);
  kiln_set_lapack_integer(&member->arrays[ARG_INFO], 0, (int64_t)only_lane(info));
}

static kiln_status run_sygvd(const kiln_call *call, IGNORED const void *details) {
  const bool stays_in_place = call->shapes[ARG_A].writes && !may_read_past_matrix(call);
  return kiln_run_lapack(
      call, &(lapack_routine){with_lapack, measure, .clobbers = stays_in_place ? 0 : 1U << ARG_A});
}

HOST_ROUTES(LANE_ROUTES, LAPACK_ROUTE_BY(run_sygvd, NULL))
