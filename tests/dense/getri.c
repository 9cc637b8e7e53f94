#include "dense/getri/test.h"

/* The factors of [[0, 2, 0], [0, 1, 4], [1, 0, 0]]. */
TEST_VARIANT(a_worked_example_with_pivots) {
  T_ELEMENT a[] = {1, 0, 0, 0, 2, 0, 0, 0.5F, 4}; /* by rows */
  int32_t ipiv[] = {3, 3, 3}, info[] = {-1};
  assert_ok(T_FN(getri)(t->queue, OUTPUT(a), kiln_rowmajor(1, 3, 3), INPUT(ipiv), OUTPUT(info)));
  take_back(t);
  assert_near(a, (T_ELEMENT[]){0, 0, 1, 0.5F, 0, 0, -0.125F, 0.25F, 0}, 9, 0);
  assert_int_equal(info[0], 0);
}

TEST_VARIANT(a_stray_pivot_spoils_its_member) {
  for (int i = 0; i < COUNT(KERNEL_ORDERS); i++) {
    const int n = KERNEL_ORDERS[i];
    problem p = sample_of(t, (recipe){5, n, n, 0, 1});
    int32_t *ipiv = p.before[ARG_IPIV];
    ipiv[0] = 0;
    ipiv[2 * n - 1] = n + 1;
    ipiv[3 * n - 1] = 1; /* getrf gives none that points upwards, but it is legal */
    run_arranged(t, &p, COLUMN_MAJOR);
    assert_written_part_is_nan(&p, 0);
    assert_written_part_is_nan(&p, 1);
    assert_member_right(&p, 2);
    problem_free(&p);
  }
}

TEST_VARIANT(extreme_and_graded_scales) { check_scaled_factors(t, 0, T_BITS == 32 ? 100 : 900); }

/* The first pivot is subnormal, and so is the second's inverse. */
TEST_VARIANT(the_ends_of_the_range) {
  const T_REAL tiny = T_LIMIT(MIN) / 2;
  T_ELEMENT a[] = {tiny, 0, 0, 1 / tiny};
  int32_t ipiv[] = {1, 2}, info[] = {-1};
  assert_ok(T_FN(getri)(t->queue, OUTPUT(a), kiln_colmajor(1, 2, 2), INPUT(ipiv), OUTPUT(info)));
  take_back(t);
  assert_near(a, (T_ELEMENT[]){1 / tiny, 0, 0, tiny}, 4, 0);
  assert_int_equal(info[0], 0);
}
