/* Line solves of an implicit flow solver: block-tridiagonal systems in one array lhs(n, n, 3, cells). */
#include "tools/benchmark/jobs/native/by_hand.h"
#include "tools/benchmark/jobs/sampled.h"

#include <string.h>

enum { BLOCKS, ORDER, DL, D, DU, B, INFO };
enum { USUAL_CELLS = 64, LANES = 8 };

static void *begin(const job_setting *with, int n, int *batch) {
  const int64_t cells = with->length ? with->length : USUAL_CELLS, block = (int64_t)n * n;
  sampled_job *job = begin_sampled(with, "dbtsv", 3 * block * cells, LANES);
  job->call.arguments[ORDER].integer = n;
  problem_set_size(&job->call, "cells", cells);
  problem_set_size(&job->call, "nrhs", 1);
  draw_sample(job);
  /* The loop by hand needs no exchanges. */
  generator source = {.state = 2};
  for (int64_t i = 0; i < job->call.batch * cells * block; i++)
    ((double *)job->call.before[D])[i] = creal(random_number(&source)) + (i % block % (n + 1) ? 0 : 5 * n);
  void *memory;
  need(kiln_malloc(with->q, &memory, (size_t)((block + 8 * (int64_t)(n + 1)) * cells) * sizeof(double)));
  job->work = memory;
  *batch = (int)(job->call.batch * cells);
  return job;
}

static bool place_lines(sampled_job *job, int64_t lanes) {
  const int64_t batch = job->call.batch, block = job->call.shapes[D].rows, cells = job->call.shapes[D].cols;
  kiln_layout third = kiln_packed(batch, 3 * block, cells, lanes);
  third.rows = block;
  for (int i = DL; i <= DU; i++)
    place_matrix(job, i, job->placed + (i - DL) * block * lanes, third);
  place_matrix(job, B, job->placed + 3 * block * cells * batch,
               kiln_packed(batch, job->call.shapes[B].rows, 1, lanes));
  memset(job->arguments[INFO].data, 0, problem_bytes(&job->call, INFO));
  return true;
}

static bool prepare_plain_lines(void *state) { return place_lines(state, 1); }
static bool prepare_packed_lines(void *state) { return place_lines(state, LANES); }

static bool prepare_by_hand(void *state) {
  const int64_t n = ((sampled_job *)state)->arguments[ORDER].integer;
  return (n == 5 || n == 8) && prepare_plain_lines(state);
}

static void run_lines(const sampled_job *job, __typeof__(solve_line_by_hand) *solve) {
  const kiln_argument *lhs = &job->arguments[DL], *b = &job->arguments[B];
  for (int64_t line = 0; line < job->call.batch; line++)
    solve((int)job->arguments[ORDER].integer, (int)lhs->layout.cols,
          (const double *)lhs->data + line * lhs->layout.batch_stride,
          (double *)b->data + line * b->layout.batch_stride, job->work);
}

static void run_by_hand(void *state) { run_lines(state, solve_line_by_hand); }
static void run_on_vectors(void *state) { run_lines(state, solve_line_on_vectors); }

const whole_job lines_job = {
    .name = "lines",
    .meaning = "in double, block-tridiagonal systems of 64 blocks, in one array",
    .unit = "block",
    .sizes = {5, 8},
    .begin = begin,
    .error = sampled_error,
    .end = end_sampled,
    .rivals = {
        {"column-major", "kiln_dbtsv", prepare_plain_lines, run_sampled, NULL},
        {"packed", "the same on data that is kept packed", prepare_packed_lines, run_sampled, NULL},
        {"scalar code", "by hand, a line at a time, unrolled and without pivoting", prepare_by_hand,
         run_by_hand, NULL},
        {"vector code", "the same with each column of a block in one vector", prepare_by_hand, run_on_vectors,
         NULL},
    }};
