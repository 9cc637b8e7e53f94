/* The tests that getri and potri share. */
#pragma once
#include "common/block_test.h"

static void assert_written_part_is_nan(const problem *p, int64_t member) {
  const int64_t n = p->shapes[ARG_A].rows;
  for (int64_t i = 0; i < n * n; i++)
    if (is_in_part(p->shapes[ARG_A].writes, i % n, i / n))
      assert_all_nan(data_of(p, ARG_A) + member * n * n + i, 1);
}

TEST_VARIANT(the_first_zero_on_the_diagonal_is_reported_and_spoils_its_member) {
  for (int i = 0; i < COUNT(KERNEL_ORDERS); i++) {
    const int64_t n = KERNEL_ORDERS[i];
    problem p = sample_of(t, (recipe){5, n, n, i, 1});
    const int64_t first = embed_block(&p, ARG_A, 1, 2, (T_ELEMENT[]){-0.0F, 1, 1, 0}, 1);
    embed_block(&p, ARG_A, 2, 0, NULL, 0);
    run_arranged(t, &p, COLUMN_MAJOR);
    assert_int_equal(problem_info(&p, 1), first + 1);
    assert_int_equal(problem_info(&p, 2), 1);
    assert_written_part_is_nan(&p, 1);
    assert_written_part_is_nan(&p, 2);
    assert_member_right(&p, 0);
    assert_member_right(&p, 3);
    problem_free(&p);
  }
}

TEST_VARIANT(nan_is_passed_on) {
  for (int i = 0; i < COUNT(KERNEL_ORDERS); i++) {
    const int64_t n = KERNEL_ORDERS[i];
    problem p = sample_of(t, (recipe){1, n, n, i, 1});
    const int64_t first = embed_block(&p, ARG_A, 0, 2, (T_ELEMENT[]){1, NAN, NAN, 1}, 1);
    run_arranged(t, &p, COLUMN_MAJOR);
    bool has_nan = false;
    for (int64_t j = 0; j < n; j++)
      has_nan |=
          is_in_part(p.shapes[ARG_A].writes, first, j) && isnan(creal(data_of(&p, ARG_A)[first + j * n]));
    assert_true(has_nan && problem_info(&p, 0) == 0);
    problem_free(&p);
  }
}

/* Scales the columns of the upper triangle, from `first` to `last` by equal ratios. */
static void scale_upper_columns(const problem *p, int64_t member, int first, int last) {
  const int64_t n = p->shapes[ARG_A].rows;
  for (int64_t j = 0; j < n; j++)
    for (int64_t i = 0; i <= j; i++)
      before_of(p, ARG_A)[i + (j + member * n) * n] *=
          T_LIBM(ldexp)(1, first + (int)((last - first) * j / (n - 1)));
}

/* `reach` is the largest power of two by which the upper factor may be scaled. */
static void check_scaled_factors(const context *t, int flags, int reach) {
  for (int i = 0; i < COUNT(KERNEL_ORDERS); i++) {
    problem p = sample_of(t, (recipe){3, KERNEL_ORDERS[i], 0, flags, 1});
    scale_upper_columns(&p, 0, reach, reach);
    scale_upper_columns(&p, 1, -reach, -reach);
    scale_upper_columns(&p, 2, reach / 4, -reach / 4);
    run_arranged(t, &p, ROW_MAJOR);
    assert_right(&p);
    problem_free(&p);
  }
}
