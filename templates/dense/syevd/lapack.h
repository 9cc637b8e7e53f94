/* The route through LAPACK's divide and conquer, for any row with a job, a uplo, a, w and info. */
#pragma once
#include "common/host.h"
#include "dense/sytrd/lapack.h"

#if T_CPLX
void T_LAPACK(heevd)(const char *job, const char *uplo, const lapack_int *n, T_ELEMENT *a,
                     const lapack_int *lda, T_REAL *w, T_ELEMENT *work, const lapack_int *lwork,
                     T_REAL *rwork, const lapack_int *lrwork, void *iwork, const lapack_int *liwork,
                     void *info, size_t job_length, size_t uplo_length);
#else
void T_LAPACK(syevd)(const char *job, const char *uplo, const lapack_int *n, T_ELEMENT *a,
                     const lapack_int *lda, T_REAL *w, T_ELEMENT *work, const lapack_int *lwork, void *iwork,
                     const lapack_int *liwork, void *info, size_t job_length, size_t uplo_length);
#endif

/* The documented least sizes, and room for panels. A query would round them to a float, or overflow. */
static inline void measure_eigenproblem(lapack_member *member) {
  const lapack_int n = member->arrays[ARG_A].rows;
  const lapack_int square = member->arguments[ARG_JOB].integer == KILN_VECTORS ? n * n : 0;
  member->lwork = (T_CPLX ? 1 : 2) * square + 6 * n + LAPACK_PANEL * (n + LAPACK_PANEL + 1);
  member->lrwork = T_CPLX ? 2 * square + 5 * n + 1 : 0;
  member->liwork = 5 * n + 3;
}

static inline void spoil_eigenproblem(const lapack_member *member) {
  const lapack_array *w = &member->arrays[ARG_W];
  fill(&member->arrays[ARG_A], element_of(NAN, NAN));
  for (int64_t k = 0; k < w->rows; k++)
    ((T_REAL *)w->data)[k] = NAN;
  kiln_set_lapack_integer(&member->arrays[ARG_INFO], 0, 1);
}

static inline void solve_eigenproblem(const lapack_member *member) {
  const lapack_array *a = &member->arrays[ARG_A];
  for (int64_t k = 0; T_CPLX && k < a->rows; k++)
    *element_at(a, k, k) = T_LIBM(creal)(*element_at(a, k, k));
  if (!is_finite_part(a, triangle(member->arguments[ARG_UPLO].integer))) {
    spoil_eigenproblem(member);
    return;
  }
  const char *job = kiln_lapack_flag(member, ARG_JOB), *uplo = kiln_lapack_flag(member, ARG_UPLO);
  void *w = member->arrays[ARG_W].data, *info = member->arrays[ARG_INFO].data;
#if T_CPLX
  T_LAPACK(heevd)
  (job, uplo, &a->rows, a->data, &a->ld, w, member->work, &member->lwork, member->rwork, &member->lrwork,
   member->iwork, &member->liwork, info, 1, 1);
#else
  T_LAPACK(syevd)
  (job, uplo, &a->rows, a->data, &a->ld, w, member->work, &member->lwork, member->iwork, &member->liwork,
   info, 1, 1);
#endif
}

static inline kiln_status run_syevd(const kiln_call *call, IGNORED const void *details) {
  const bool stays_in_place = call->shapes[ARG_A].writes && !may_read_past_matrix(call);
  return kiln_run_lapack(call, &(lapack_routine){solve_eigenproblem, measure_eigenproblem,
                                                 .clobbers = stays_in_place ? 0 : 1U << ARG_A});
}
