#include "tools/benchmark/jobs/sampled.h"
#include "tools/benchmark/fail.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LANES = 8 };

static bool is_matrix(const problem *p, int index) { return p->variant->parameters[index].rank == 2; }

sampled_job *begin_sampled(const job_setting *with, const char *variant, int64_t numbers, int64_t unit) {
  if (!kiln_find(variant))
    fail("this build has no %s", variant);
  sampled_job *job = allocate(1, sizeof *job);
  job->with = with;
  job->call = problem_begin(kiln_find(variant),
                            ((int64_t)(with->bytes / sizeof(double)) / numbers / unit + 1) * unit);
  return job;
}

void draw_sample(sampled_job *job) {
  need(problem_allocate(&job->call));
  problem_fill(&job->call, &(generator){.state = 1});
  size_t bytes = 64; /* a rival may read a vector past the end */
  for (int i = 0; i < job->call.variant->parameter_count; i++)
    bytes += is_matrix(&job->call, i) ? problem_bytes(&job->call, i) : 0;
  void *memory;
  need(kiln_malloc(job->with->q, &memory, bytes));
  job->placed = memory;
  memcpy(job->arguments, job->call.arguments, sizeof job->arguments);
}

void end_sampled(void *state) {
  sampled_job *job = state;
  kiln_free(job->with->q, job->placed);
  kiln_free(job->with->q, job->work);
  problem_free(&job->call);
  free(job);
}

void place_matrix(sampled_job *job, int index, double *data, kiln_layout layout) {
  need(kiln_dlacpy(job->with->q, job->call.before[index], job->call.arguments[index].layout, data, layout));
  job->arguments[index] = (kiln_argument){data, {.layout = layout}};
}

static bool place_all(sampled_job *job, kiln_layout (*lay_out)(int64_t batch, int64_t rows, int64_t cols)) {
  const problem *p = &job->call;
  double *next = job->placed;
  for (int i = 0; i < p->variant->parameter_count; i++)
    if (is_matrix(p, i)) {
      place_matrix(job, i, next, lay_out(p->batch, p->shapes[i].rows, p->shapes[i].cols));
      next += problem_bytes(p, i) / sizeof(double);
    } else if (p->before[i]) {
      memcpy(p->arguments[i].data, p->before[i], problem_bytes(p, i));
    }
  return true;
}

static kiln_layout in_packs(int64_t batch, int64_t rows, int64_t cols) {
  return kiln_packed(batch, rows, cols, LANES);
}

bool prepare_column_major(void *state) { return place_all(state, kiln_colmajor); }
bool prepare_interleaved(void *state) { return place_all(state, kiln_interleaved); }
bool prepare_packs(void *state) { return place_all(state, in_packs); }

static bool prepare_loop(sampled_job *job, const library *lapack) {
  job->lapack = find_routine(lapack, job->lapack_name, job->call.variant->name);
  return job->lapack && prepare_column_major(job);
}

bool prepare_sampled_openblas(void *state) {
  return prepare_loop(state, &((sampled_job *)state)->with->found.openblas);
}
bool prepare_sampled_mkl(void *state) {
  return prepare_loop(state, &((sampled_job *)state)->with->found.mkl);
}
bool prepare_sampled_linked(void *state) {
  return prepare_loop(state, &((sampled_job *)state)->with->found.linked);
}

void run_sampled(void *state) {
  const sampled_job *job = state;
  need(kiln_apply(job->with->q, job->call.variant, job->arguments));
}

double sampled_error(void *state) {
  const sampled_job *job = state;
  const problem *p = &job->call;
  for (int i = 0; i < p->variant->parameter_count; i++)
    if (is_matrix(p, i))
      need(kiln_dlacpy(job->with->q, job->arguments[i].data, job->arguments[i].layout, p->arguments[i].data,
                       p->arguments[i].layout));
  double worst = 0, error;
  for (int64_t member = 0; member < p->batch; member++)
    worst = problem_is_right(p, member, &error) ? fmax(worst, error) : INFINITY;
  return worst;
}
