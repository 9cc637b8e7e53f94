/* The tests that gecon and pocon share. The includer defines DIAGONAL_POWER: A grows as this power of the
   factors' diagonal. */
#pragma once
#include "common/block_test.h"

static T_REAL *anorms_of(const problem *p) { return p->before[ARG_ANORM]; }
static T_REAL *rconds_of(const problem *p) { return p->arguments[ARG_RCOND].data; }

/* Both follow the same vectors, unless rounding decides a choice. */
TEST_VARIANT(the_estimates_are_lapacks) {
  static const path lapack = {"lapack", "", false, true};
  if (t->path->by_library)
    skip();
  const context reference = {&lapack, t->variant, open_path(&lapack, 1)};
  for (int n = 1; n <= 20; n += 1 + n / 4) {
    problem p = sample_of(t, (recipe){40, n, n, n, 3}), wanted = excerpt_of(&p, 0, p.batch);
    run_arranged(t, &p, COLUMN_MAJOR);
    run_arranged(&reference, &wanted, COLUMN_MAJOR);
    for (int member = 0; member < p.batch; member++)
      assert_real_near(rconds_of(&p)[member], rconds_of(&wanted)[member], rconds_of(&wanted)[member]);
    problem_free(&p);
    problem_free(&wanted);
  }
  kiln_queue_destroy(reference.queue);
}

TEST_VARIANT(singular_members_and_bad_input) {
  static const struct {
    T_ELEMENT block[4];
    T_REAL anorm, rcond;
  } cases[] = {{{1, 0, 0, 1}, 1, 1},
               {{1, 1, 1, 0}, 2, 0},
               {{0, 0, 0, 0}, 1, 0},
               {{1, 0, 0, 1}, 0, 0},
               {{1, 0, 0, 1}, -0.0F, 0},
               {{1, 0, 0, 1}, INFINITY, 0},
               {{1, 0, 0, 1}, -1, NAN},
               {{1, 0, 0, 1}, NAN, NAN},
               {{1, NAN, NAN, 1}, 1, NAN},
               {{INFINITY, 0, 0, 1}, 1, NAN},
               {{0, INFINITY, INFINITY, 0}, 0, NAN}};
  for (int i = 0; i < COUNT(KERNEL_ORDERS); i++) {
    problem p = sample_of(t, (recipe){COUNT(cases), KERNEL_ORDERS[i], 0, i, 1});
    for (int member = 0; member < COUNT(cases); member++) {
      embed_block(&p, ARG_A, member, 2, cases[member].block, 1);
      anorms_of(&p)[member] = cases[member].anorm;
    }
    run_arranged(t, &p, COLUMN_MAJOR);
    for (int member = 0; member < COUNT(cases); member++)
      if (isnan(cases[member].rcond))
        assert_true(isnan(rconds_of(&p)[member]));
      else
        assert_real_near(rconds_of(&p)[member], cases[member].rcond, cases[member].rcond * KERNEL_ORDERS[i]);
    problem_free(&p);
  }
}

/* Each A is diagonal, with entries from 2^high down to 2^low. The last two are too ill conditioned for the
   range. */
TEST_VARIANT(extreme_and_graded_scales) {
  enum {
    TOP = T_LIMIT(MAX_EXP) - 2,
    BOTTOM = (T_LIMIT(MIN_EXP) - T_LIMIT(MANT_DIG)) / 2 * 2,
    FAR = TOP - 30
  };
  static const int exponents[][2] = {{TOP, TOP - 4},         {BOTTOM + 4, BOTTOM}, {TOP, TOP - FAR},
                                     {BOTTOM + FAR, BOTTOM}, {TOP, BOTTOM},        {100, -TOP}};
  for (int i = 0; i < COUNT(KERNEL_ORDERS); i++) {
    problem p = sample_of(t, (recipe){COUNT(exponents), KERNEL_ORDERS[i], 0, i, 1});
    for (int member = 0; member < COUNT(exponents); member++) {
      const int high = exponents[member][0], low = exponents[member][1];
      embed_block(&p, ARG_A, member, 1, (T_ELEMENT[]){T_LIBM(ldexp)(1, low / DIAGONAL_POWER)},
                  T_LIBM(ldexp)(1, high / DIAGONAL_POWER));
      anorms_of(&p)[member] = T_LIBM(ldexp)(1, high);
    }
    run_arranged(t, &p, ROW_MAJOR);
    for (int member = 0; member < COUNT(exponents); member++) {
      const T_REAL wanted = T_LIBM(ldexp)(1, exponents[member][1] - exponents[member][0]);
      assert_real_near(rconds_of(&p)[member], wanted, wanted);
    }
    problem_free(&p);
  }
}

/* No pivot is small, but the inverse's entries grow by a large factor in each row. */
TEST_VARIANT(a_solve_that_overflows_gives_zero) {
  enum { N = 12 };
  problem p = sample_of(t, (recipe){5, N, N, 1, 1});
  const T_REAL large = T_LIBM(ldexp)(1, T_LIMIT(MAX_EXP) / 8);
  for (int j = 0; j < N; j++)
    for (int i = 0; i < N; i++)
      before_of(&p, ARG_A)[i + j * N] = i < j ? large : (T_REAL)(i == j);
  anorms_of(&p)[0] = N * large;
  run_arranged(t, &p, COLUMN_MAJOR);
  assert_true(rconds_of(&p)[0] == 0);
  assert_member_right(&p, 1);
  problem_free(&p);
}
