/* For lane functions that run on LAPACK's route, with one lane. */
#pragma once
#include "common/host.h"

#include "common/lane.h"

static inline matrix matrix_over(const lapack_array *a) {
  return matrix_of(a->data, (int)a->rows, (int)a->cols, 1, a->ld);
}

static inline real *integers_as_reals(real *room, const lapack_array *integers) {
  for (int64_t i = 0; i < integers->rows; i++)
    room[i] = splat((T_REAL)kiln_lapack_integer(integers, i));
  return room;
}
