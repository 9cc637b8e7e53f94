#include "check/check.h"

#include <math.h>

/* Well conditioned, as the determinant's error grows with the condition number, but in need of pivots. */
static void sample(trial *member, generator *source) {
  const int64_t n = named(member, "a")->before.rows;
  const dense a = random_matrix(source, n, n);
  for (int64_t i = 0; i < n; i++)
    *entry(a, i, i) += copysign(2 * sqrt((double)n), creal(*entry(a, i, i)));
  named(member, "a")->before = exchanged(a, random_pivots(source, n, n, 1), false);
}

/* Clears row k to the right of the diagonal, by operations on columns. Returns the determinant's factor. */
static number eliminate_row(dense a, int64_t k) {
  int64_t best = k;
  for (int64_t j = k + 1; j < a.cols; j++)
    best = cabs(*entry(a, k, j)) > cabs(*entry(a, k, best)) ? j : best;
  for (int64_t i = k; i < a.rows; i++) {
    const number held = *entry(a, i, k);
    *entry(a, i, k) = *entry(a, i, best);
    *entry(a, i, best) = held;
  }
  for (int64_t j = k + 1; j < a.cols; j++) {
    const number multiplier = *entry(a, k, j) / *entry(a, k, k);
    for (int64_t i = k + 1; i < a.rows; i++)
      *entry(a, i, j) -= *entry(a, i, k) * multiplier;
  }
  return best == k ? *entry(a, k, k) : -*entry(a, k, k);
}

/* The pivots' spread stands for the condition number, by which the error may grow. */
static double residual(const trial *member) {
  const dense given = named(member, "a")->before, a = leading(given, given.rows, given.cols);
  number sign = 1;
  long double logarithm = 0;
  double least = INFINITY, most = 0;
  for (int64_t k = 0; k < a.rows; k++) {
    const number factor = eliminate_row(a, k);
    least = fmin(least, cabs(factor));
    most = fmax(most, cabs(factor));
    sign *= factor / cabs(factor);
    logarithm += log(cabs(factor));
  }
  const double order = fmax((double)a.rows, 1), wanted = (double)logarithm;
  const number got_sign = named(member, "sign")->after.entries[0];
  const double got = creal(named(member, "logabsdet")->after.entries[0]);
  if (isnan(cabs(got_sign)) || isnan(got))
    return INFINITY;
  const double error = cabs(got_sign - sign) / order + fabs(got - wanted) / fmax(order, fabs(wanted));
  return fmin(error, 1) * (least == 0 ? 0 : fmin(least / most, 1));
}

CHECK(slogdet, sample, residual)
