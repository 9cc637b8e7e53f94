/* The generalised Hermitian eigenproblem. Kiln has only LAPACK's first type, and leaves workspace queries to
   LAPACK. */
#include "tests/lapack/shim.h"

static bool takes_sygvd(const char *routine, int type, const char *job, const char *uplo, kiln_argument a,
                        kiln_argument b, T_REAL *w, int *info) {
  const kiln_argument arguments[] = {
      either(job, "NV", KILN_VALUES, KILN_VECTORS), uplo_flag(uplo), a, b, array(w), array(info)};
  return type == 1 && kiln_takes(routine, arguments);
}

#if T_CPLX
EXPORTED void T_LAPACK(hegvd)(const int *type, const char *job, const char *uplo, const int *n, T_ELEMENT *a,
                              const int *lda, T_ELEMENT *b, const int *ldb, T_REAL *w, T_ELEMENT *work,
                              const int *lwork, T_REAL *rwork, const int *lrwork, int *iwork,
                              const int *liwork, int *info, size_t job_length, size_t uplo_length) {
  if (min(*lwork, min(*lrwork, *liwork)) < 1 ||
      !takes_sygvd(__func__, *type, job, uplo, matrix(a, *n, *n, *lda), matrix(b, *n, *n, *ldb), w, info))
    PASS_ON(T_LAPACK(hegvd), type, job, uplo, n, a, lda, b, ldb, w, work, lwork, rwork, lrwork, iwork, liwork,
            info, job_length, uplo_length);
}
#else
EXPORTED void T_LAPACK(sygvd)(const int *type, const char *job, const char *uplo, const int *n, T_REAL *a,
                              const int *lda, T_REAL *b, const int *ldb, T_REAL *w, T_REAL *work,
                              const int *lwork, int *iwork, const int *liwork, int *info, size_t job_length,
                              size_t uplo_length) {
  if (min(*lwork, *liwork) < 1 ||
      !takes_sygvd(__func__, *type, job, uplo, matrix(a, *n, *n, *lda), matrix(b, *n, *n, *ldb), w, info))
    PASS_ON(T_LAPACK(sygvd), type, job, uplo, n, a, lda, b, ldb, w, work, lwork, iwork, liwork, info,
            job_length, uplo_length);
}
#endif
