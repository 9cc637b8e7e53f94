/* What is timed: each operation's shape, and how the peers do it. */
#pragma once
#include "tools/benchmark/job.h"

typedef struct {
  const char *symbol; /* a pattern for find_routine, which gives the job its callee; or two, and a space */
  job_runner *run;    /* NULL if there is no such way */
} method;

typedef struct {
  const char *operation;
  int flags;               /* as in a recipe: 0 is the usual ones */
  bool has_one_column;     /* in its right-hand side; otherwise every size is n */
  bool is_product;         /* takes --depth and --beta */
  bool lacks_device_rival; /* so a device times it only when it is named */
  const char *host_sizes;  /* as for --sizes, if not the usual ones */
  int work_power;          /* arithmetic grows as this power of n; 0 stands for 3 */
  method loop, batch;
  method other_loop;                /* another routine for the same job; the faster of the two takes part */
  method column_loop, column_batch; /* for one column: as other_loop, and instead of batch */
  method compact;                   /* is given packed arrays */
  method plain;                     /* for one column; has no callee */
} benchmark_case;

/* Ended by a NULL operation. The usual flags are lower, left, no transpose, non-unit, alpha 1. */
extern const benchmark_case benchmark_cases[];

/* NULL if there is none. */
const benchmark_case *find_case(const char *operation);
