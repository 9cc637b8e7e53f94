/* Inverses and condition estimates, from LU and Cholesky factors. */
#include "tests/lapack/shim.h"

EXPORTED void T_LAPACK(getri)(const int *n, T_ELEMENT *a, const int *lda, const int *ipiv, T_ELEMENT *work,
                              const int *lwork, int *info) {
  const kiln_argument arguments[] = {matrix(a, *n, *n, *lda), array(ipiv), array(info)};
  if (*lwork < max(1, *n) || !kiln_takes(__func__, arguments))
    PASS_ON(T_LAPACK(getri), n, a, lda, ipiv, work, lwork, info);
}

EXPORTED void T_LAPACK(potri)(const char *uplo, const int *n, T_ELEMENT *a, const int *lda, int *info,
                              size_t uplo_length) {
  if (!kiln_takes(__func__, (kiln_argument[]){uplo_flag(uplo), matrix(a, *n, *n, *lda), array(info)}))
    PASS_ON(T_LAPACK(potri), uplo, n, a, lda, info, uplo_length);
}

EXPORTED void T_LAPACK(gecon)(const char *norm, const int *n, const T_ELEMENT *a, const int *lda,
                              const T_REAL *anorm, T_REAL *rcond, T_ELEMENT *work, void *second_work,
                              int *info, size_t norm_length) {
  const kiln_argument flag = either(*norm == '1' ? "O" : norm, "OI", KILN_ONE_NORM, KILN_INFINITY_NORM);
  const kiln_argument arguments[] = {flag, matrix(a, *n, *n, *lda), array(anorm), array(rcond)};
  *info = 0;
  if (*anorm < 0 || !kiln_takes(__func__, arguments))
    PASS_ON(T_LAPACK(gecon), norm, n, a, lda, anorm, rcond, work, second_work, info, norm_length);
}

EXPORTED void T_LAPACK(pocon)(const char *uplo, const int *n, const T_ELEMENT *a, const int *lda,
                              const T_REAL *anorm, T_REAL *rcond, T_ELEMENT *work, void *second_work,
                              int *info, size_t uplo_length) {
  const kiln_argument arguments[] = {uplo_flag(uplo), matrix(a, *n, *n, *lda), array(anorm), array(rcond)};
  *info = 0;
  if (*anorm < 0 || !kiln_takes(__func__, arguments))
    PASS_ON(T_LAPACK(pocon), uplo, n, a, lda, anorm, rcond, work, second_work, info, uplo_length);
}
