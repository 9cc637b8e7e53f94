#include "check/factors.h"

/* The infinity-norm is the 1-norm of the transpose. */
static dense for_norm(const trial *member, dense a) {
  return with_op(a, named(member, "norm")->integer == KILN_ONE_NORM ? KILN_NOTRANS : KILN_TRANS);
}

static void sample(trial *member, generator *source) {
  operand *a = named(member, "a");
  a->before = random_triangles(source, a->before.rows);
  named(member, "anorm")->before.entries[0] = norm_by_moduli(for_norm(member, from_lu(a->before)));
}

static double residual(const trial *member) {
  const dense factors = named(member, "a")->before;
  const dense l = unit_triangle(factors, KILN_PART_BELOW);
  const dense of_l = with_op(inverse_of_upper(with_op(l, KILN_TRANS)), KILN_TRANS);
  return estimate_error(member, for_norm(member, multiply(inverse_of_upper(factors), of_l)));
}

CHECK(gecon, sample, residual)
