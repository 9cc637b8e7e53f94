/* Band matrices, whose size is their half-width, beside loops over LAPACK. */
#include "tools/benchmark/jobs/sampled.h"

enum { USUAL_LENGTH = 128, BUNDLES = 16 };

static void *begin_band(const job_setting *with, const char *variant, int width, int *batch) {
  const int64_t n = with->length ? with->length : USUAL_LENGTH;
  sampled_job *job =
      begin_sampled(with, variant, n * (variant[1] == 'g' ? 3 * width + 1 : width + 1), BUNDLES);
  job->lapack_name = "*_";
  problem_set_size(&job->call, "kl", width);
  problem_set_size(&job->call, "ku", width);
  problem_set_size(&job->call, "kd", width);
  problem_set_size(&job->call, "n", n);
  problem_set_size(&job->call, "nrhs", 1);
  draw_sample(job);
  *batch = (int)job->call.batch;
  return job;
}

static void *begin_gbsv(const job_setting *with, int width, int *batch) {
  return begin_band(with, "dgbsv", width, batch);
}
static void *begin_gbtrf(const job_setting *with, int width, int *batch) {
  return begin_band(with, "dgbtrf", width, batch);
}
static void *begin_gbtrs(const job_setting *with, int width, int *batch) {
  return begin_band(with, "dgbtrs", width, batch);
}
static void *begin_pbtrf(const job_setting *with, int width, int *batch) {
  return begin_band(with, "dpbtrf", width, batch);
}
static void *begin_pbtrs(const job_setting *with, int width, int *batch) {
  return begin_band(with, "dpbtrs", width, batch);
}

/* NULL if the operation has no such array. */
static char *first_of(const sampled_job *job, const char *name) {
  const int index = parameter_index(job->call.variant, name);
  return index < 0 ? NULL : job->arguments[index].data;
}

typedef const int *size;
typedef void gbsv(size, size, size, size, double *, size, int *, double *, size, int *);
typedef void gbtrf(size, size, size, size, double *, size, int *, int *);
typedef void gbtrs(const char *, size, size, size, size, double *, size, int *, double *, size, int *,
                   size_t);
typedef void pbtrf(const char *, size, size, double *, size, int *, size_t);
typedef void pbtrs(const char *, size, size, size, double *, size, double *, size, int *, size_t);

static void run_loop(void *state) {
  const sampled_job *job = state;
  const kiln_shape stored = job->call.shapes[parameter_index(job->call.variant, "ab")];
  const int n = (int)stored.cols, rows = (int)stored.rows, width = (int)job->arguments[1].integer, one = 1;
  double *ab = (double *)first_of(job, "ab"), *b = (double *)first_of(job, "b");
  int *ipiv = (int *)first_of(job, "ipiv"), *info = (int *)first_of(job, "info"), unused;
  for (int64_t member = 0; member < job->call.batch; member++, ab += stored.rows * n)
    if (ipiv && b && info)
      ((gbsv *)job->lapack)(&n, &width, &width, &one, ab, &rows, ipiv + member * n, b + member * n, &n,
                            info + member);
    else if (ipiv && b)
      ((gbtrs *)job->lapack)("N", &n, &width, &width, &one, ab, &rows, ipiv + member * n, b + member * n, &n,
                             &unused, 1);
    else if (ipiv && info)
      ((gbtrf *)job->lapack)(&n, &n, &width, &width, ab, &rows, ipiv + member * n, info + member);
    else if (b)
      ((pbtrs *)job->lapack)("L", &n, &width, &one, ab, &rows, b + member * n, &n, &unused, 1);
    else if (info)
      ((pbtrf *)job->lapack)("L", &n, &width, ab, &rows, info + member, 1);
}

#define BAND_JOB(operation)                                                                                  \
  const whole_job operation##_job = {                                                                        \
      .name = #operation,                                                                                    \
      .meaning = "in double, at length 128; the size is the half-width",                                     \
      .unit = "system",                                                                                      \
      .sizes = {1, 2, 4, 8},                                                                                 \
      .begin = begin_##operation,                                                                            \
      .error = sampled_error,                                                                                \
      .end = end_sampled,                                                                                    \
      .rivals = {{"column-major", "Kiln's call", prepare_column_major, run_sampled, NULL},                   \
                 {"packed", "the same on data that is kept packed", prepare_packs, run_sampled, NULL},       \
                 {"OpenBLAS", "a loop", prepare_sampled_openblas, run_loop, NULL},                           \
                 {"MKL", "likewise", prepare_sampled_mkl, run_loop, NULL},                                   \
                 {"LAPACK", "likewise, by the library that Kiln is linked with", prepare_sampled_linked,     \
                  run_loop, NULL}}}

BAND_JOB(gbsv);
BAND_JOB(gbtrf);
BAND_JOB(gbtrs);
BAND_JOB(pbtrf);
BAND_JOB(pbtrs);
