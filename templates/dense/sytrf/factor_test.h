/* The tests that sytrf and hetrf share. */
#pragma once
#include "dense/sytrf/test.h"

/* KILN_ROUTE_LIBRARY gives LAPACK's own result where no pivot is in doubt. */
TEST_VARIANT(the_pivots_are_lapacks) {
  static const path library = {"lapack", "", false, true};
  if (t->path->by_library)
    skip();
  const context by_lapack = {&library, t->variant, open_path(&library, 1)};
  for (int i = 0; i < 8; i++) {
    const int64_t n = INDEFINITE_ORDERS[i / 2];
    problem ours = indefinite_sample(t, 5, n, i % 2), theirs = excerpt_of(&ours, 0, ours.batch);
    /* Member 0 begins with a tie, in either triangle. */
    for (int64_t k = 0; k < n; k++)
      for (int64_t end = 0; end < n; end += n - 1)
        *given_entry(&ours, 0, k, end) = *given_entry(&ours, 0, end, k) = k == end ? 0 : 2;
    memcpy(theirs.before[ARG_A], ours.before[ARG_A], problem_bytes(&ours, ARG_A));
    run_arranged(t, &ours, COLUMN_MAJOR);
    run_arranged(&by_lapack, &theirs, COLUMN_MAJOR);
    assert_right(&ours);
    assert_right(&theirs);
    assert_memory_equal(ours.arguments[ARG_IPIV].data, theirs.arguments[ARG_IPIV].data,
                        problem_bytes(&ours, ARG_IPIV));
    problem_free(&ours);
    problem_free(&theirs);
  }
  kiln_queue_destroy(by_lapack.queue);
}

/* Without fused multiply-adds the product is rounded too, and even a true division leaves more than a
 * residue. */
TEST_VARIANT(every_small_matrix_of_rank_one_is_flagged) {
  enum { MOST = 12 };
  if (strcmp(t->path->name, "baseline") == 0)
    skip();
  for (int is_upper = 0; is_upper < 2; is_upper++) {
    problem p = indefinite_sample(t, MOST * MOST, 2, is_upper);
    for (int member = 0; member < p.batch; member++) {
      const div_t sides = div(member, MOST);
      const T_REAL x = (T_REAL)(1 + sides.rem), y = (T_REAL)(1 + sides.quot);
      memcpy(given_entry(&p, member, 0, 0), (T_ELEMENT[]){x * x, x * y, x * y, y * y}, 4 * sizeof(T_ELEMENT));
    }
    run_arranged(t, &p, COLUMN_MAJOR);
    for (int member = 0; member < p.batch; member++)
      assert_int_equal(problem_info(&p, member), is_upper ? 1 : 2);
    problem_free(&p);
  }
}

static void assert_embedded_outcome(const context *t, int i, const double block[9], bool is_singular) {
  const int64_t n = INDEFINITE_ORDERS[i % COUNT(INDEFINITE_ORDERS)];
  problem p = indefinite_sample(t, n < 32 ? 5 : 1, n, i % 2);
  embed_spread(&p, block, T_LIBM(ldexp)(1, 30 * (i % 3 - 1)));
  run_arranged(t, &p, COLUMN_MAJOR);
  assert_int_equal(problem_info(&p, 0) > 0, is_singular);
  assert_true(n > 40 || problem_residual(&p, 0) < RESIDUAL_LIMIT * dtype_precision(t->variant->dtype));
  problem_free(&p);
}

/* The residues lie on the diagonal, beside it, and after a pair. */
TEST_VARIANT(a_residue_of_rounding_is_no_pivot) {
  static const double singular[][9] = {{1, 3, 0, 3, 9, 0, 0, 0, 1},
                                       {9, 3, 0, 3, 1, 0, 0, 0, 1},
                                       {9, 3, 3, 3, 1, 1, 3, 1, 1},
                                       {0, 3, 1, 3, 0, 3, 1, 3, 2}};
  static const double nearly[] = {1, 1, 0, 1, 1 + T_LIMIT(EPSILON), 0, 0, 0, 1};
  for (int i = 0; i < COUNT(singular) * COUNT(INDEFINITE_ORDERS); i++)
    assert_embedded_outcome(t, i, singular[i / COUNT(INDEFINITE_ORDERS)], true);
  for (int i = 0; i < COUNT(INDEFINITE_ORDERS); i++)
    assert_embedded_outcome(t, i, nearly, false);
}

TEST_VARIANT(zeros_are_flagged_at_the_first_pivot_and_ones_at_the_second) {
  for (int i = 0; i < 4; i++) {
    const int n = INDEFINITE_ORDERS[i / 2];
    problem p = indefinite_sample(t, 2, n, i % 2);
    for (int element = 0; element < 2 * n * n; element++)
      before_of(&p, ARG_A)[element] = element < n * n ? 0 : 1;
    run_arranged(t, &p, COLUMN_MAJOR);
    assert_int_equal(problem_info(&p, 0), i % 2 ? n : 1);
    assert_int_equal(problem_info(&p, 1), i % 2 ? n - 1 : 2);
    assert_true(problem_residual(&p, 0) == 0 && problem_residual(&p, 1) == 0);
    problem_free(&p);
  }
}

/* The bound that the first diagonal entry must reach underflows to zero. */
TEST_VARIANT(a_zero_is_no_pivot_for_a_tiny_column) {
  const T_REAL tiny = T_LIBM(ldexp)(1, T_BITS == 32 ? -90 : -600);
  problem p = indefinite_sample(t, 1, 3, false);
  memcpy(p.before[ARG_A], (T_ELEMENT[]){0, tiny, 0, tiny, 0, 1, 0, 1, 1}, problem_bytes(&p, ARG_A));
  run_arranged(t, &p, COLUMN_MAJOR);
  assert_right(&p);
  assert_memory_equal(p.arguments[ARG_IPIV].data, ((int32_t[]){-2, -2, 3}), 3 * sizeof(int32_t));
  problem_free(&p);
}
