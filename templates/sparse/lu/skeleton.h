/* The kernels that are compiled for one pattern. runtime/sparse/lu/source.c puts their settings before this,
   and after it the functions that are declared here. HAS_FACTOR is 0 if that code is too long, and on the
   host so may HAS_TRANSPOSED be. */
#include "fusion/formula/setting.h"

#include "sparse/lu/vectors.h"

#if HAS_FACTOR
LANE_FN real factor_in_line(entries factors, entries values);
#endif
LANE_FN void solve_in_line(entries factors, entries x);
#if HAS_TRANSPOSED
LANE_FN void solve_transposed_in_line(entries factors, entries x);
#endif

#if ON_HOST
#define EXPORTED __attribute__((visibility("default")))

#if HAS_FACTOR
EXPORTED void kiln_lu_factor(void *factors, int64_t factor_step, void *values, int64_t value_step,
                             void *info) {
  *(real *)info =
      factor_in_line(entries_in_lanes(factors, factor_step), entries_in_lanes(values, value_step));
}
#endif

EXPORTED void kiln_lu_solve(void *factors, int64_t factor_step, void *x, int64_t x_step,
                            __attribute__((unused)) void *info) {
  solve_in_line(entries_in_lanes(factors, factor_step), entries_in_lanes(x, x_step));
}

#if HAS_TRANSPOSED
EXPORTED void kiln_lu_solve_transposed(void *factors, int64_t factor_step, void *x, int64_t x_step,
                                       __attribute__((unused)) void *info) {
  solve_transposed_in_line(entries_in_lanes(factors, factor_step), entries_in_lanes(x, x_step));
}
#endif
#else
#include "sparse/lu/threads.h"

LANE_FN void solve_member(const lu_job *job, entries factors, entries x, bool is_transposed) {
  (void)job;
  if (is_transposed)
    solve_transposed_in_line(factors, x);
  else
    solve_in_line(factors, x);
}

KERNEL(kiln_lu_solve, lu_job, job) { solve_members(&job, false); }
KERNEL(kiln_lu_solve_transposed, lu_job, job) { solve_members(&job, true); }

#if HAS_FACTOR
LANE_FN real factor_member(const lu_job *job, entries factors, entries values) {
  (void)job;
  return factor_in_line(factors, values);
}

KERNEL(kiln_lu_factor, lu_job, job) { factor_members(&job); }
#endif
#endif
