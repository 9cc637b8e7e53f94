/* Moves a matrix away from the ends of the range, by a power of two, and leaves any other as it is. Scaling
   every matrix to size 1 would lose the small entries of a graded one. */
#pragma once
#include "common/scaling.h"

typedef struct {
  real largest, zero_or_nan;
} entry_sizes;

LANE_FN entry_sizes sizes_of_entries(matrix a, matrix_form form) {
  entry_sizes sizes = {splat(0), splat(0)};
  for (int j = 0; j < a.cols; j++)
    note_column(a, form, j, &sizes.largest, &sizes.zero_or_nan);
  return sizes;
}

LANE_FN real factor_into_range(real largest) {
  const T_REAL margin = (T_REAL)(T_BITS == 32 ? 0x1p32 : 0x1p64);
  return choose(less(largest, splat(T_LIMIT(MIN) * margin)), splat(margin),
                choose(less(splat(T_LIMIT(MAX) / margin), largest), splat(1 / margin), splat(1)));
}
