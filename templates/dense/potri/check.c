#include "check/factors.h"

static void sample(trial *member, generator *source) {
  named(member, "a")->before = random_cholesky_factors(source, named(member, "a")->before.rows);
}

static double residual(const trial *member) {
  const kiln_uplo uplo = (kiln_uplo)named(member, "uplo")->integer;
  const operand *a = named(member, "a");
  return inverse_error(from_cholesky(a->before, uplo), hermitian(a->after, uplo));
}

CHECK(potri, sample, residual)
