#include "tools/benchmark/factors.h"

#include <math.h>
#include <string.h>

typedef const void *in;
typedef void *out;

/* ---- slogdet, as NumPy does it: getrf on a copy, and a logarithm for each pivot ---- */

static bool is_single(kiln_dtype dtype) { return dtype == KILN_F32 || dtype == KILN_C64; }

static double real_at(const void *reals, kiln_dtype dtype, int index) {
  return is_single(dtype) ? ((const float *)reals)[index] : ((const double *)reals)[index];
}

static void take_determinant(const job *work, int index) {
  const kiln_dtype dtype = work->dtype;
  const int n = work->arrays[0].rows;
  number sign = 1;
  double logarithm = 0;
  for (int k = 0; k < n; k++) {
    double size;
    if (dtype_is_complex(dtype)) {
      const number pivot = read_element(work->workspace, dtype, k + k * n);
      size = cabs(pivot);
      sign *= pivot / size;
    } else {
      const double pivot = real_at(work->workspace, dtype, k + k * n);
      size = fabs(pivot);
      sign *= copysign(1, pivot);
    }
    sign *= work->spare_pivots[k] == k + 1 ? 1.0 : -1.0;
    logarithm += log(size);
  }
  write_element(work->arrays[1].data, dtype, index, sign);
  write_element(work->arrays[2].data, is_single(dtype) ? KILN_F32 : KILN_F64, index, logarithm);
}

void slogdet_loop(const job *work) {
  typedef void getrf(in, in, out, in, out, out);
  const array *a = &work->arrays[0];
  int info;
  for (int i = 0; i < work->batch; i++) {
    memcpy(work->workspace, member(a, i), a->bytes);
    ((getrf *)work->callee)(&a->rows, &a->cols, work->workspace, &a->rows, work->spare_pivots, &info);
    take_determinant(work, i);
  }
}

/* ---- Inverses ---- */

void getri_loop(const job *work) {
  typedef void getri(in, out, in, in, out, in, out);
  const array *a = &work->arrays[0], *ipiv = &work->arrays[1], *info = &work->arrays[2];
  for (int i = 0; i < work->batch; i++)
    ((getri *)work->callee)(&a->rows, member(a, i), &a->rows, member(ipiv, i), work->workspace, &work->lwork,
                            member(info, i));
}

void potri_loop(const job *work) {
  typedef void potri(in, in, out, in, out, size_t);
  const array *a = &work->arrays[0], *info = &work->arrays[1];
  for (int i = 0; i < work->batch; i++)
    ((potri *)work->callee)("L", &a->rows, member(a, i), &a->rows, member(info, i), 1);
}

/* ---- Condition estimates, whose calls differ only in the flag ---- */

static void estimate_loop(const job *work, const char *flag) {
  typedef void estimate(in, in, in, in, in, out, out, out, out, size_t);
  const array *a = &work->arrays[0], *anorm = &work->arrays[1], *rcond = &work->arrays[2];
  char *second_work = (char *)work->workspace + 4 * (size_t)a->rows * kiln_dtype_size(work->dtype);
  int info;
  for (int i = 0; i < work->batch; i++)
    ((estimate *)work->callee)(flag, &a->rows, member(a, i), &a->rows, member(anorm, i), member(rcond, i),
                               work->workspace, second_work, &info, 1);
}

void gecon_loop(const job *work) { estimate_loop(work, "1"); }
void pocon_loop(const job *work) { estimate_loop(work, "L"); }
