#include "dense/getri/test.h"

/* A is [[4, 2u], [2 conj(u), 2]], where u is i or 1. */
TEST_VARIANT(a_worked_example_in_either_triangle) {
  const T_ELEMENT unit = (T_ELEMENT)(T_CPLX ? I : 1), mirrored = (T_ELEMENT)conj(unit);
  T_ELEMENT upper[] = {2, unit, 77, 1}, lower[] = {2, 77, mirrored, 1}; /* by rows */
  int32_t of_upper[] = {-1}, of_lower[] = {-1};
  assert_ok(T_FN(potri)(t->queue, KILN_UPPER, OUTPUT(upper), kiln_rowmajor(1, 2, 2), OUTPUT(of_upper)));
  assert_ok(T_FN(potri)(t->queue, KILN_LOWER, OUTPUT(lower), kiln_rowmajor(1, 2, 2), OUTPUT(of_lower)));
  take_back(t);
  assert_near(upper, (T_ELEMENT[]){0.5F, -unit / 2, 77, 1}, 4, 0);
  assert_near(lower, (T_ELEMENT[]){0.5F, 77, -mirrored / 2, 1}, 4, 0);
  assert_true(of_upper[0] == 0 && of_lower[0] == 0);
}

TEST_VARIANT(extreme_and_graded_scales) { check_scaled_factors(t, 1, T_BITS == 32 ? 50 : 450); }

#if T_CPLX
TEST_VARIANT(the_diagonal_is_real) {
  for (int i = 0; i < COUNT(KERNEL_ORDERS); i++) {
    const int n = KERNEL_ORDERS[i];
    problem p = sample_of(t, (recipe){1, n, n, i, 1});
    run_arranged(t, &p, COLUMN_MAJOR);
    for (int k = 0; k < n; k++)
      assert_true(cimag(data_of(&p, ARG_A)[k + k * n]) == 0);
    problem_free(&p);
  }
}
#endif
