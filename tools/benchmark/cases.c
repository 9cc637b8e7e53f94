/* To time another operation, write its peer calls here and give it a row in the table at the end. */
#include "tools/benchmark/cases.h"

#include "tools/benchmark/compact.h"
#include "tools/benchmark/factors.h"
#include "tools/benchmark/geev.h"
#include "tools/benchmark/indefinite.h"
#include "tools/benchmark/least_squares.h"
#include "tools/benchmark/plain.h"
#include "tools/benchmark/products.h"
#include "tools/benchmark/solves.h"
#include "tools/benchmark/svd.h"
#include "tools/benchmark/syevd.h"

#include <string.h>

/* Fortran takes everything by reference, so one type serves all dtypes. Each flag's length follows. */
typedef const void *in;
typedef void *out;

/* ---- potrf ---- */

static void potrf_loop(const job *work) {
  typedef void potrf(in, in, out, in, out, size_t);
  const array *a = &work->arrays[0], *info = &work->arrays[1];
  for (int i = 0; i < work->batch; i++)
    ((potrf *)work->callee)("L", &a->rows, member(a, i), &a->rows, member(info, i), 1);
}

static void potrf_batch(const job *work) {
  typedef void potrf(in, in, out, in, in, in, out);
  const array *a = &work->arrays[0], *info = &work->arrays[1];
  ((potrf *)work->callee)("L", &a->rows, a->data, &a->rows, &a->stride, &work->batch, info->data);
}

static void potrf_compact(const job *work) {
  typedef void potrf(int, int, int, out, int, out, int, int);
  const array *a = &work->arrays[0];
  int info;
  ((potrf *)work->callee)(MKL_COL_MAJOR, MKL_LOWER, a->rows, a->data, a->rows, &info, work->compact_format,
                          work->batch);
}

/* ---- getrf. The compact one does not pivot, so it is no peer. ---- */

static void getrf_loop(const job *work) {
  typedef void getrf(in, in, out, in, out, out);
  const array *a = &work->arrays[0], *ipiv = &work->arrays[1], *info = &work->arrays[2];
  for (int i = 0; i < work->batch; i++)
    ((getrf *)work->callee)(&a->rows, &a->cols, member(a, i), &a->rows, member(ipiv, i), member(info, i));
}

static void getrf_batch(const job *work) {
  typedef void getrf(in, in, out, in, in, out, in, in, out);
  const array *a = &work->arrays[0], *ipiv = &work->arrays[1], *info = &work->arrays[2];
  ((getrf *)work->callee)(&a->rows, &a->cols, a->data, &a->rows, &a->stride, ipiv->data, &ipiv->stride,
                          &work->batch, info->data);
}

/* ---- trsm ---- */

static void trsm_loop(const job *work) {
  typedef void trsm(in, in, in, in, in, in, in, in, in, out, in, size_t, size_t, size_t, size_t);
  const array *a = &work->arrays[0], *b = &work->arrays[1];
  const in alpha = one_in(work->dtype);
  for (int i = 0; i < work->batch; i++)
    ((trsm *)work->callee)("L", "L", "N", "N", &b->rows, &b->cols, alpha, member(a, i), &a->rows,
                           member(b, i), &b->rows, 1, 1, 1, 1);
}

static void trsv_loop(const job *work) {
  typedef void trsv(in, in, in, in, in, in, out, in, size_t, size_t, size_t);
  const array *a = &work->arrays[0], *x = &work->arrays[1];
  const int step = 1;
  for (int i = 0; i < work->batch; i++)
    ((trsv *)work->callee)("L", "N", "N", &x->rows, member(a, i), &a->rows, member(x, i), &step, 1, 1, 1);
}

static void solve_batch(const job *work, const char *op) {
  typedef void trsm(in, in, in, in, in, in, in, in, in, in, out, in, in, in);
  const array *a = &work->arrays[0], *b = &work->arrays[1];
  ((trsm *)work->callee)("L", "L", op, "N", &b->rows, &b->cols, one_in(work->dtype), a->data, &a->rows,
                         &a->stride, b->data, &b->rows, &b->stride, &work->batch);
}

static void solve_compact(const job *work, int op) {
  const array *a = &work->arrays[0], *b = &work->arrays[1];
  /* A real alpha goes by value, and a complex one by reference. */
#define SOLVE(alpha_type, alpha)                                                                             \
  ((void (*)(int, int, int, int, int, int, int, alpha_type, in, int, out, int, int, int))work->callee)(      \
      MKL_COL_MAJOR, MKL_LEFT, MKL_LOWER, op, MKL_NONUNIT, b->rows, b->cols, alpha, a->data, a->rows,        \
      b->data, b->rows, work->compact_format, work->batch)
  if (work->dtype == KILN_F32)
    SOLVE(float, 1);
  else if (work->dtype == KILN_F64)
    SOLVE(double, 1);
  else
    SOLVE(in, one_in(work->dtype));
#undef SOLVE
}

static void trsm_batch(const job *work) { solve_batch(work, "N"); }
static void trsm_compact(const job *work) { solve_compact(work, MKL_NOTRANS); }

/* ---- getrs ---- */

static void getrs_loop(const job *work) {
  typedef void getrs(in, in, in, in, in, in, out, in, out, size_t);
  const array *a = &work->arrays[0], *ipiv = &work->arrays[1], *b = &work->arrays[2];
  int info;
  for (int i = 0; i < work->batch; i++)
    ((getrs *)work->callee)("N", &b->rows, &b->cols, member(a, i), &a->rows, member(ipiv, i), member(b, i),
                            &b->rows, &info, 1);
}

static void getrs_batch(const job *work) {
  typedef void getrs(in, in, in, in, in, in, in, in, out, in, in, in, out);
  const array *a = &work->arrays[0], *ipiv = &work->arrays[1], *b = &work->arrays[2];
  ((getrs *)work->callee)("N", &b->rows, &b->cols, a->data, &a->rows, &a->stride, ipiv->data, &ipiv->stride,
                          b->data, &b->rows, &b->stride, &work->batch, work->spare_info);
}

/* ---- potrs. MKL has no batch or compact one, so those are two trsm. ---- */

static void potrs_loop(const job *work) {
  typedef void potrs(in, in, in, in, in, out, in, out, size_t);
  const array *a = &work->arrays[0], *b = &work->arrays[1];
  int info;
  for (int i = 0; i < work->batch; i++)
    ((potrs *)work->callee)("L", &b->rows, &b->cols, member(a, i), &a->rows, member(b, i), &b->rows, &info,
                            1);
}

static void potrs_batch(const job *work) {
  solve_batch(work, "N");
  solve_batch(work, "C");
}

static void potrs_compact(const job *work) {
  solve_compact(work, MKL_NOTRANS);
  solve_compact(work, dtype_is_complex(work->dtype) ? MKL_CONJTRANS : MKL_TRANS);
}

/* ---- geqrf and orgqr. MKL has no batch form of either on a processor, and no compact orgqr. ---- */

static void geqrf_loop(const job *work) {
  typedef void geqrf(in, in, out, in, out, out, in, out);
  const array *a = &work->arrays[0], *tau = &work->arrays[1];
  int info;
  for (int i = 0; i < work->batch; i++)
    ((geqrf *)work->callee)(&a->rows, &a->cols, member(a, i), &a->rows, member(tau, i), work->workspace,
                            &work->lwork, &info);
}

static void geqrf_compact(const job *work) {
  typedef void geqrf(int, int, int, out, int, out, out, int, out, int, int);
  const array *a = &work->arrays[0], *tau = &work->arrays[1];
  int info;
  ((geqrf *)work->callee)(MKL_COL_MAJOR, a->rows, a->cols, a->data, a->rows, tau->data, work->workspace,
                          work->lwork, &info, work->compact_format, work->batch);
}

static void orgqr_loop(const job *work) {
  typedef void orgqr(in, in, in, out, in, in, out, in, out);
  const array *a = &work->arrays[0], *tau = &work->arrays[1];
  int info;
  for (int i = 0; i < work->batch; i++)
    ((orgqr *)work->callee)(&a->rows, &a->cols, &tau->rows, member(a, i), &a->rows, member(tau, i),
                            work->workspace, &work->lwork, &info);
}

const benchmark_case benchmark_cases[] = {
    {.operation = "potrf",
     .loop = {"*_", potrf_loop},
     .batch = {"*_batch_strided", potrf_batch},
     .compact = {"mkl_*_compact", potrf_compact}},
    {.operation = "getrf", .loop = {"*_", getrf_loop}, .batch = {"*_batch_strided", getrf_batch}},
    {.operation = "trsm",
     .loop = {"*_", trsm_loop},
     .column_loop = {"?trsv_", trsv_loop},
     .batch = {"*_batch_strided", trsm_batch},
     .compact = {"mkl_*_compact", trsm_compact}},
    {.operation = "getrs",
     .has_one_column = true,
     .work_power = 2,
     .loop = {"*_", getrs_loop},
     .batch = {"*_batch_strided", getrs_batch},
     .plain = {NULL, plain_getrs}},
    {.operation = "potrs",
     .has_one_column = true,
     .work_power = 2,
     .loop = {"*_", potrs_loop},
     .batch = {"?trsm_batch_strided", potrs_batch},
     .compact = {"mkl_?trsm_compact", potrs_compact},
     .plain = {NULL, plain_potrs}},
    {.operation = "sytrf",
     .lacks_device_rival = true,
     .loop = {"*_", sytrf_loop},
     .other_loop = {"?sytf2_", sytf2_loop}},
    {.operation = "sytrs",
     .lacks_device_rival = true,
     .has_one_column = true,
     .work_power = 2,
     .loop = {"*_", sytrs_loop}},
    {.operation = "sysv",
     .lacks_device_rival = true,
     .has_one_column = true,
     .loop = {"*_", sysv_loop},
     .other_loop = {"?sytf2_ ?sytrs_", sytf2_and_sytrs_loop}},
    {.operation = "syevd",
     .flags = 1, /* vectors */
     .loop = {"*_", syevd_loop},
     .other_loop = {"<_", syev_loop}},
    {.operation = "geev",
     .lacks_device_rival = true,
     .flags = 1 /* no left vectors */,
     .loop = {"*_", geev_loop}},
    {.operation = "gesv",
     .has_one_column = true,
     .loop = {"*_", gesv_loop},
     .batch = {"?getrf_batch_strided ?getrs_batch_strided", gesv_batch}},
    {.operation = "inverse", .loop = {"?getrf_ ?getri_", inverse_loop}},
    {.operation = "slogdet", .lacks_device_rival = true, .loop = {"?getrf_", slogdet_loop}},
    {.operation = "getri", .lacks_device_rival = true, .loop = {"*_", getri_loop}},
    {.operation = "potri", .lacks_device_rival = true, .loop = {"*_", potri_loop}},
    {.operation = "gecon", .lacks_device_rival = true, .work_power = 2, .loop = {"*_", gecon_loop}},
    {.operation = "pocon", .lacks_device_rival = true, .work_power = 2, .loop = {"*_", pocon_loop}},
    {.operation = "sygvd",
     .flags = 1, /* vectors */
     .lacks_device_rival = true,
     .loop = {"*_", sygvd_loop},
     .other_loop = {"<_", sygv_loop}},
    {.operation = "gemm",
     .has_one_column = true,
     .is_product = true,
     .work_power = 2,
     .loop = {"*_", gemm_loop},
     .batch = {"*_batch_strided", gemm_batch},
     .column_loop = {"?gemv_", gemv_loop},
     .column_batch = {"?gemv_batch_strided", gemv_batch},
     .compact = {"mkl_*_compact", gemm_compact},
     .plain = {NULL, plain_gemv}},
    {.operation = "syrk",
     .is_product = true,
     .loop = {"*_", syrk_loop},
     .batch = {"*_batch_strided", syrk_batch}},
    {.operation = "geqrf", .loop = {"*_", geqrf_loop}, .compact = {"mkl_*_compact", geqrf_compact}},
    {.operation = "orgqr", .loop = {"*_", orgqr_loop}},
    {.operation = "geqp3", .lacks_device_rival = true, .loop = {"*_", geqp3_loop}},
    {.operation = "lstsq",
     .has_one_column = true,
     .lacks_device_rival = true,
     .loop = {"?gelsy_", gelsy_loop}},
    {.operation = "pinv", .lacks_device_rival = true, .loop = {"?gesdd_ ?gemm_", pinv_loop}},
    {.operation = "gesvd", .loop = {"?gesdd_", gesdd_loop}, .other_loop = {"*_", gesvd_loop}},
    {.operation = "gtsv",
     .has_one_column = true,
     .host_sizes = "16,32,64,128,256,512",
     .work_power = 1,
     .loop = {"*_", gtsv_loop}},
    {.operation = NULL},
};

const benchmark_case *find_case(const char *operation) {
  for (const benchmark_case *each = benchmark_cases; each->operation; each++)
    if (strcmp(each->operation, operation) == 0)
      return each;
  return NULL;
}
