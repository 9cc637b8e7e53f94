#include "check/factors.h"

static void sample(trial *member, generator *source) {
  operand *a = named(member, "a");
  a->before = random_cholesky_factors(source, a->before.rows);
  named(member, "anorm")->before.entries[0] =
      norm_by_moduli(from_cholesky(a->before, (kiln_uplo)named(member, "uplo")->integer));
}

static double residual(const trial *member) {
  const kiln_op to_upper = named(member, "uplo")->integer == KILN_UPPER ? KILN_NOTRANS : KILN_CONJTRANS;
  const dense x = inverse_of_upper(with_op(named(member, "a")->before, to_upper));
  return estimate_error(member, multiply(x, with_op(x, KILN_CONJTRANS)));
}

CHECK(pocon, sample, residual)
