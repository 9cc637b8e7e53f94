#include "check/factors.h"
#include "check/spectrum.h"

static void sample(trial *member, generator *source) {
  operand *b = named(member, "b");
  b->before = random_definite(source, b->before.rows);
}

static dense moduli_of(dense a) {
  const dense moduli = zeros(a.rows, a.cols);
  for (int64_t i = 0; i < a.rows * a.cols; i++)
    moduli.entries[i] = cabs(a.entries[i]);
  return moduli;
}

/* B is U^H U. The results must solve the ordinary problem that this factor leaves, whose vectors are U X.
   Their error may grow with a condition number of U that ignores its columns' scales. */
static double residual(const trial *member) {
  const kiln_uplo uplo = (kiln_uplo)named(member, "uplo")->integer;
  const operand *b = named(member, "b");
  const dense original = hermitian(b->before, uplo);
  const dense u =
      part_of(with_op(b->after, uplo == KILN_UPPER ? KILN_NOTRANS : KILN_CONJTRANS), KILN_PART_UPPER);
  const dense of_u = inverse_of_upper(u);
  const double condition = u.rows ? norm(multiply(moduli_of(u), moduli_of(of_u))) : 1;
  trial reduced = *member;
  operand *a = named(&reduced, "a");
  a->before = multiply(with_op(of_u, KILN_CONJTRANS), multiply(hermitian(a->before, uplo), of_u));
  a->after = multiply(u, a->after);
  return relative_error(from_cholesky(u, KILN_UPPER), original, norm(original), original.rows) +
         eigenproblem_residual(&reduced) / condition;
}

CHECK(sygvd, sample, residual)
