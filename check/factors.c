#include "check/factors.h"

#include <math.h>

dense random_cholesky_factors(generator *source, int64_t n) {
  const dense factors = random_triangles(source, n);
  for (int64_t i = 0; i < n; i++)
    *entry(factors, i, i) = fabs(creal(*entry(factors, i, i)));
  return factors;
}

dense from_lu(dense factors) {
  return multiply(unit_triangle(factors, KILN_PART_BELOW), part_of(factors, KILN_PART_UPPER));
}

dense inverse_of_upper(dense u) {
  const dense x = identity(u.rows, u.cols);
  for (int64_t j = 0; j < u.cols; j++)
    for (int64_t k = j; k >= 0; k--) {
      const number solved = *entry(x, k, j) /= *entry(u, k, k);
      for (int64_t i = 0; i < k; i++)
        *entry(x, i, j) -= *entry(u, i, k) * solved;
    }
  return x;
}

static double column_norm(dense a, int64_t col) {
  double total = 0;
  for (int64_t i = 0; i < a.rows; i++)
    total += cabs(*entry(a, i, col));
  return total;
}

double norm_by_moduli(dense a) {
  double largest = 0;
  for (int64_t j = 0; j < a.cols; j++)
    largest = fmax(largest, column_norm(a, j));
  return largest;
}

double inverse_error(dense a, dense x) {
  return relative_error(multiply(x, a), identity(a.rows, a.cols), norm(x) * norm(a), a.rows);
}

/* The larger of the bounds that the estimator's two fixed vectors give. */
static double starting_estimate(dense inverse) {
  const int64_t n = inverse.rows;
  const dense vectors = zeros(n, 2);
  for (int64_t i = 0; i < n; i++) {
    *entry(vectors, i, 0) = 1;
    *entry(vectors, i, 1) = (i % 2 ? -1 : 1) * (1 + (double)i / fmax((double)n - 1, 1)) / 1.5;
  }
  return norm_by_moduli(multiply(inverse, vectors)) / (double)n;
}

/* Rounding may lead the estimator to another column. So any column's norm will do, if it is no less than the
   starting estimate. */
double estimate_error(const trial *member, dense inverse) {
  const double rcond = creal(named(member, "rcond")->after.entries[0]);
  if (inverse.rows == 0)
    return rcond == 1 ? 0 : INFINITY;
  if (rcond == 0 && !isfinite(norm(inverse)))
    return 0;
  const double got = 1 / (rcond * creal(named(member, "anorm")->before.entries[0]));
  const double least = starting_estimate(inverse);
  double distance = INFINITY;
  for (int64_t j = 0; j < inverse.cols; j++)
    distance = fmin(distance, fabs(got - fmax(column_norm(inverse, j), least)));
  return distance / norm_by_moduli(inverse) / (double)inverse.rows;
}
