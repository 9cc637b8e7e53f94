/* Loops over two of LAPACK's Hermitian eigensolvers, with vectors, and over their generalised forms. */
#pragma once
#include "tools/benchmark/job.h"

job_runner syevd_loop, syev_loop, sygvd_loop, sygv_loop;
