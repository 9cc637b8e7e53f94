#include "tools/benchmark/job.h"

#include <stdlib.h>

enum { LARGEST_BLOCK = 256 };

const double zero_in_any_dtype[2] = {0, 0};

const void *one_in(kiln_dtype dtype) {
  static const float single_one[2] = {1, 0};
  static const double double_one[2] = {1, 0};
  return dtype == KILN_F32 || dtype == KILN_C64 ? (const void *)single_one : (const void *)double_one;
}

job make_job(const problem *p, routine *callee) {
  job made = {.callee = callee, .dtype = p->variant->dtype, .batch = (int)p->batch};
  made.spare_info = allocate((size_t)p->batch, sizeof(int));
  array *next = made.arrays;
  for (int i = 0; i < p->variant->parameter_count; i++)
    if (holds_array(&p->variant->parameters[i]) && !problem_lacks(p, i)) {
      const int rows = (int)p->shapes[i].rows, cols = (int)p->shapes[i].cols;
      *next++ =
          (array){p->arguments[i].data, rows, cols, rows * cols, problem_bytes(p, i) / (size_t)p->batch};
    }
  const int beta = parameter_index(p->variant, "beta");
  made.adds_to_output = beta >= 0 && p->arguments[beta].number[0] != 0;
  made.spare_pivots = allocate((size_t)made.arrays[0].rows, sizeof(int));
  made.lwork = made.arrays[0].cols * (int)max(made.batch + LARGEST_BLOCK, made.arrays[0].rows);
  made.workspace = allocate((size_t)made.lwork, kiln_dtype_size(made.dtype));
  return made;
}

void free_job(job *work) {
  free(work->spare_info);
  free(work->spare_pivots);
  free(work->workspace);
}
