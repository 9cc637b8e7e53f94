#include "check/factors.h"

static void sample(trial *member, generator *source) {
  const int64_t n = named(member, "a")->before.rows;
  named(member, "a")->before = random_triangles(source, n);
  named(member, "ipiv")->before = random_pivots(source, n, n, 1);
}

static double residual(const trial *member) {
  const operand *a = named(member, "a");
  return inverse_error(exchanged(from_lu(a->before), named(member, "ipiv")->before, true), a->after);
}

CHECK(getri, sample, residual)
