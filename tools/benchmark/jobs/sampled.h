/* For a job that is one call on its check's sample, whose arrays the rivals may lay out in their own ways. */
#pragma once
#include "check/problem.h"
#include "tools/benchmark/jobs/jobs.h"

typedef struct {
  const job_setting *with;
  problem call;
  double *placed;                               /* room for all its matrices */
  kiln_argument arguments[KILN_MAX_PARAMETERS]; /* which lie there */
  double *work;                                 /* a rival's, if the job allocates it */
  const char *lapack_name;                      /* for find_routine, if the job has loops */
  routine *lapack;
} sampled_job;

/* For a batch of a multiple of `unit` members, each of so many numbers. */
sampled_job *begin_sampled(const job_setting *with, const char *variant, int64_t numbers, int64_t unit);
/* Once the sizes are set. */
void draw_sample(sampled_job *job);
void end_sampled(void *state);

/* Each of these three copies the sample's matrices to `placed`, one after another. */
bool prepare_column_major(void *state);
bool prepare_interleaved(void *state);
bool prepare_packs(void *state);
/* These find `lapack` in a library, and then prepare as for column-major. */
bool prepare_sampled_openblas(void *state);
bool prepare_sampled_mkl(void *state);
bool prepare_sampled_linked(void *state);
/* Copies one matrix to this place and layout. */
void place_matrix(sampled_job *job, int index, double *data, kiln_layout layout);

void run_sampled(void *state);
/* Fetches the results first. */
double sampled_error(void *state);
