/* The peers' loops for determinants, and for what starts from LU or Cholesky factors. */
#pragma once
#include "tools/benchmark/job.h"

job_runner slogdet_loop, getri_loop, potri_loop, gecon_loop, pocon_loop;
