/* Moving least squares: a quadratic in three coordinates is fitted to each stencil of scattered points. Every
   tenth stencil lies in a tilted plane, up to rounding, so its fit is not unique. */
#include "tools/benchmark/fail.h"
#include "tools/benchmark/jobs/sampled.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { TOLERANCE, A, B, X, RANK, INFO };
enum { TERMS = 10, TERMS_IN_PLANE = 6, FLAT_ONE_IN = 10, BUNDLES = 16, WORK_LENGTH = 4096 };

static bool is_flat(int64_t stencil) { return stencil % FLAT_ONE_IN == 0; }
static double draw(generator *source) { return creal(random_number(source)); }

/* A row for each point, weighted by its distance from the centre. */
static void make_stencil(double *a, double *b, int64_t points, bool flat, generator *source) {
  const double slope_x = draw(source), slope_y = draw(source);
  for (int64_t i = 0; i < points; i++) {
    const double x = draw(source), y = draw(source), z = flat ? slope_x * x + slope_y * y : draw(source);
    const double weight = exp(-(x * x + y * y + z * z) / 2);
    const double terms[TERMS] = {1, x, y, z, x * x, x * y, x * z, y * y, y * z, z * z};
    for (int j = 0; j < TERMS; j++)
      a[i + j * points] = weight * terms[j];
    b[i] = weight * sin(x + 2 * y - z);
  }
}

static void *begin(const job_setting *with, int points, int *batch) {
  if (points < TERMS)
    fail("--size: a stencil needs %d points", TERMS);
  sampled_job *job = begin_sampled(with, "dlstsq", (int64_t)points * TERMS, BUNDLES);
  job->lapack_name = "?gelsy_";
  problem_set_size(&job->call, "m", points);
  problem_set_size(&job->call, "n", TERMS);
  problem_set_size(&job->call, "nrhs", 1);
  draw_sample(job);
  generator source = {.state = 2};
  for (int64_t i = 0; i < job->call.batch; i++)
    make_stencil((double *)job->call.before[A] + i * points * TERMS,
                 (double *)job->call.before[B] + i * points, points, is_flat(i), &source);
  void *memory;
  need(kiln_malloc(with->q, &memory, WORK_LENGTH * sizeof(double)));
  job->work = memory;
  *batch = (int)job->call.batch;
  return job;
}

static double worst_error(void *state) {
  const sampled_job *job = state;
  const int32_t *ranks = job->arguments[RANK].data;
  for (int64_t i = 0; i < job->call.batch; i++)
    if (ranks[i] != (is_flat(i) ? TERMS_IN_PLANE : TERMS))
      return INFINITY;
  return sampled_error(state);
}

static void run_loop(void *state) {
  typedef const int *size;
  typedef void gelsy(size, size, size, double *, size, double *, size, int *, const double *, int32_t *,
                     double *, size, int32_t *);
  const sampled_job *job = state;
  const kiln_argument *given = job->arguments;
  const int points = (int)given[A].layout.rows, terms = TERMS, one = 1, room = WORK_LENGTH;
  const double tolerance = points * DBL_EPSILON;
  for (int64_t i = 0; i < job->call.batch; i++) {
    double *b = (double *)given[B].data + i * points;
    int pivots[TERMS] = {0};
    ((gelsy *)job->lapack)(&points, &terms, &one, (double *)given[A].data + i * points * TERMS, &points, b,
                           &points, pivots, &tolerance, (int32_t *)given[RANK].data + i, job->work, &room,
                           (int32_t *)given[INFO].data + i);
    memcpy((double *)given[X].data + i * TERMS, b, TERMS * sizeof *b);
  }
}

const whole_job stencils_job = {
    .name = "stencils",
    .meaning = "in double, quadratic fits to stencils of so many points in space, a tenth of them flat",
    .unit = "stencil",
    .sizes = {20, 32},
    .begin = begin,
    .error = worst_error,
    .end = end_sampled,
    .rivals = {
        {"column-major", "kiln_dlstsq", prepare_column_major, run_sampled, NULL},
        {"packed", "the same on data that is kept packed", prepare_packs, run_sampled, NULL},
        {"OpenBLAS", "a loop of dgelsy", prepare_sampled_openblas, run_loop, NULL},
        {"MKL", "likewise", prepare_sampled_mkl, run_loop, NULL},
        {"LAPACK", "likewise, by the library that Kiln is linked with", prepare_sampled_linked, run_loop,
         NULL},
    }};
