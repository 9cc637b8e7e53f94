/* For tests that put a small matrix into a larger one, so that every kind of kernel meets it. */
#pragma once
#include "common/test.h"

/* A thread, a team, a block, and more than the lanes of some operations take. */
static const int KERNEL_ORDERS[] = {3, 4, 9, 33, 66};

/* Makes a member of a square array `rest` times the identity, but for a block, given by rows, in the middle
   of its diagonal. Returns the block's first row. */
static inline int64_t embed_block(const problem *p, int index, int64_t member, int order,
                                  const T_ELEMENT *block, T_REAL rest) {
  const int64_t n = p->shapes[index].rows, first = (n - order) / 2;
  for (int64_t j = 0; j < n; j++)
    for (int64_t i = 0; i < n; i++) {
      const bool is_inside = min(i, j) >= first && max(i, j) < first + order;
      before_of(p, index)[i + (j + member * n) * n] =
          is_inside ? block[(i - first) * order + j - first] : (T_ELEMENT)(i == j ? rest : 0);
    }
  return first;
}

static inline void assert_real_near(T_REAL got, double wanted, double size) {
  assert_near((T_ELEMENT[]){got}, (T_ELEMENT[]){(T_REAL)wanted}, 1, size);
}

static inline void assert_member_right(const problem *p, int64_t member) {
  double error;
  if (!problem_is_right(p, member, &error))
    fail_msg("member %d has info %d and error %g", (int)member, problem_info(p, member), error);
}
