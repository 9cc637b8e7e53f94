#include "common/block_test.h"

static T_REAL logarithm_in(const problem *p, int64_t member) {
  return ((T_REAL *)p->arguments[ARG_LOGABSDET].data)[member];
}

static void assert_determinant(const problem *p, int64_t member, T_ELEMENT sign, double logarithm) {
  assert_near(data_of(p, ARG_SIGN) + member, &sign, 1, 0);
  assert_real_near(logarithm_in(p, member), logarithm, fmax(1, fabs(logarithm)) / 4);
}

TEST_VARIANT(a_worked_example_that_needs_pivots) {
  T_ELEMENT a[] = {0, 2, 0, 3, 1, 4, 0, 0, 1, /* and */ 1, 0, 0, 0, 1, 0, 0, 0, 1}, sign[2];
  T_REAL logarithm[2];
  assert_ok(T_FN(slogdet)(t->queue, INPUT(a), kiln_rowmajor(2, 3, 3), OUTPUT(sign), OUTPUT(logarithm)));
  take_back(t);
  assert_near(sign, (T_ELEMENT[]){-1, 1}, 2, 0);
  assert_real_near(logarithm[0], log(6), 1);
  assert_true(logarithm[1] == 0 && !signbit(logarithm[1]));
}

#if T_CPLX
TEST_VARIANT(the_sign_is_a_phase) {
  T_ELEMENT a[] = {(T_ELEMENT)(3 + 4 * I), 7, 0, (T_ELEMENT)I}, sign[1];
  T_REAL logarithm[1];
  assert_ok(T_FN(slogdet)(t->queue, INPUT(a), kiln_rowmajor(1, 2, 2), OUTPUT(sign), OUTPUT(logarithm)));
  take_back(t);
  assert_near(sign, (T_ELEMENT[]){(T_ELEMENT)(-0.8 + 0.6 * I)}, 1, 1);
  assert_real_near(logarithm[0], log(5), 1);
}
#endif

/* The first half crowds round 1, and the second spans the range, subnormal numbers included. */
TEST_VARIANT(the_logarithm_is_within_three_roundings) {
  enum { HALF = 500, LEAST = T_LIMIT(MIN_EXP) - T_LIMIT(MANT_DIG), SPAN = T_LIMIT(MAX_EXP) - LEAST };
  problem p = sample_of(t, (recipe){2 * HALF, 1, 1, 0, 1});
  T_ELEMENT *a = before_of(&p, ARG_A);
  generator source = {1, false};
  for (int i = 0; i < HALF; i++) {
    a[i] = (T_REAL)(1 + ldexp(creal(random_number(&source)), -(i % 3 ? 1 : i % T_LIMIT(MANT_DIG))));
    a[HALF + i] =
        (T_REAL)ldexp(1.5 + creal(random_number(&source)) / 2.5, LEAST + i * (SPAN - 1) / (HALF - 1));
  }
  run_arranged(t, &p, COLUMN_MAJOR);
  for (int i = 0; i < 2 * HALF; i++) {
    const long double wanted = logl(creal(a[i]));
    assert_true(fabsl(logarithm_in(&p, i) - wanted) <= 1.5 * T_LIMIT(EPSILON) * fabsl(wanted));
  }
  problem_free(&p);
}

TEST_VARIANT(singular_members_and_those_that_are_not_finite) {
  static const T_ELEMENT blocks[][4] = {{0, 0, 0, 0},   {1, 1, 1, 1},        {1, 1, 3, 3},
                                        {1, NAN, 0, 1}, {INFINITY, 0, 0, 1}, {0, INFINITY, 0, 0}};
  for (int i = 0; i < COUNT(KERNEL_ORDERS); i++) {
    problem p = sample_of(t, (recipe){COUNT(blocks) + 1, KERNEL_ORDERS[i], 0, 0, 1});
    for (int member = 0; member < COUNT(blocks); member++)
      embed_block(&p, ARG_A, member, 2, blocks[member], 1);
    run_arranged(t, &p, COLUMN_MAJOR);
    for (int member = 0; member < 3; member++) {
      assert_true(data_of(&p, ARG_SIGN)[member] == 0 && logarithm_in(&p, member) == -INFINITY);
      assert_true(isnan(creal(data_of(&p, ARG_SIGN)[member + 3])) && isnan(logarithm_in(&p, member + 3)));
    }
    assert_member_right(&p, COUNT(blocks));
    problem_free(&p);
  }
}

/* Plain LU would overflow on the first and round the second. Scaling to size 1 would lose the last two. */
TEST_VARIANT(the_ends_of_the_range) {
  const T_REAL huge = T_LIMIT(MAX), tiny = T_LIMIT(TRUE_MIN), small = T_LIBM(ldexp)(1, -T_LIMIT(MAX_EXP) / 2);
  for (int i = 0; i < COUNT(KERNEL_ORDERS); i++) {
    const int n = KERNEL_ORDERS[i];
    problem p = sample_of(t, (recipe){4, n, n, 0, 1});
    embed_block(&p, ARG_A, 0, 2, (T_ELEMENT[]){huge, huge, huge, -huge}, huge);
    embed_block(&p, ARG_A, 1, 2, (T_ELEMENT[]){3 * tiny, tiny, tiny, 2 * tiny}, tiny);
    embed_block(&p, ARG_A, 2, 2, (T_ELEMENT[]){0, huge, tiny, 0}, 1);
    embed_block(&p, ARG_A, 3, 2, (T_ELEMENT[]){small, huge, 0, small}, 1);
    run_arranged(t, &p, ROW_MAJOR);
    assert_determinant(&p, 0, -1, n * log(huge) + log(2));
    assert_determinant(&p, 1, 1, n * log(tiny) + log(5));
    assert_determinant(&p, 2, -1, log((double)huge * tiny));
    assert_determinant(&p, 3, 1, 2 * log(small));
    problem_free(&p);
  }
}
