#include "common/block_test.h"

/* Combinations of flags. */
enum { LOWER_VALUES, LOWER_VECTORS, UPPER_VALUES, UPPER_VECTORS };

static T_REAL *eigenvalues_of(const problem *p) { return p->arguments[ARG_W].data; }

/* Where u is i or 1, the vectors are (1/2, -conj(u)) and (1/2, conj(u)), over sqrt(2). */
TEST_VARIANT(a_worked_example) {
  const T_ELEMENT unit = (T_ELEMENT)(T_CPLX ? I : 1);
  T_ELEMENT a[] = {8, 2 * unit, NAN, 2}, b[] = {4, 0, 77, 1}; /* by rows */
  T_REAL w[2];
  int32_t info[] = {-1};
  const kiln_layout layout = kiln_rowmajor(1, 2, 2);
  assert_ok(kiln_sygvd(t->queue, KILN_VECTORS, KILN_UPPER, (T_ELEMENT *)OUTPUT(a), layout, OUTPUT(b), layout,
                       OUTPUT(w), OUTPUT(info)));
  take_back(t);
  assert_int_equal(info[0], 0);
  assert_near((T_ELEMENT[]){w[0], w[1]}, (T_ELEMENT[]){1, 3}, 2, 3);
  assert_near(b, (T_ELEMENT[]){2, 0, 77, 1}, 4, 0);
  assert_near((T_ELEMENT[]){a[0] / a[2], a[1] / a[3]}, (T_ELEMENT[]){-unit / 2, unit / 2}, 2, 1);
  assert_real_near((T_REAL)cabs((number)a[2]), sqrt(0.5), 1);
}

static void assert_spoiled(const problem *p, int64_t member, int64_t info) {
  const int64_t n = p->shapes[ARG_A].rows;
  assert_int_equal(problem_info(p, member), info);
  for (int64_t k = 0; k < n; k++)
    assert_true(isnan(eigenvalues_of(p)[member * n + k]));
  if (p->shapes[ARG_A].writes)
    assert_all_nan(data_of(p, ARG_A) + member * n * n, n * n);
}

TEST_VARIANT(failures_are_told_apart_and_spoil_their_members) {
  for (int i = 0; i < COUNT(KERNEL_ORDERS); i++) {
    const int64_t n = KERNEL_ORDERS[i];
    problem p = sample_of(t, (recipe){7, n, n, i, 1});
    const int64_t first = embed_block(&p, ARG_B, 0, 2, (T_ELEMENT[]){1, 1, 1, 1}, 1);
    embed_block(&p, ARG_B, 1, 2, (T_ELEMENT[]){-1, 0, 0, 1}, 1);
    embed_block(&p, ARG_B, 2, 2, (T_ELEMENT[]){1, NAN, NAN, 1}, 1);
    embed_block(&p, ARG_B, 3, 0, NULL, 0);
    embed_block(&p, ARG_A, 4, 2, (T_ELEMENT[]){1, INFINITY, INFINITY, 1}, 1);
    embed_block(&p, ARG_B, 5, 0, NULL, 1);
    before_of(&p, ARG_B)[6 * n * n - 1] = INFINITY;
    run_arranged(t, &p, i % 2 ? ROW_MAJOR : COLUMN_MAJOR);
    assert_spoiled(&p, 0, n + first + 2);
    assert_spoiled(&p, 1, n + first + 1);
    assert_spoiled(&p, 2, n + first + 2);
    assert_spoiled(&p, 3, n + 1);
    assert_spoiled(&p, 4, 1);
    assert_spoiled(&p, 5, 1);
    assert_member_right(&p, 6);
    problem_free(&p);
  }
}

/* A is zero, B itself, all ones, and graded alike with B. */
TEST_VARIANT(repeated_values_and_graded_matrices) {
  for (int i = 0; i < COUNT(KERNEL_ORDERS) - 1; i++) {
    const int64_t n = KERNEL_ORDERS[i];
    problem p = sample_of(t, (recipe){4, n, n, i % 2 ? LOWER_VECTORS : UPPER_VECTORS, 1});
    T_ELEMENT *a = before_of(&p, ARG_A), *b = before_of(&p, ARG_B);
    for (int64_t k = 0; k < n * n; k++) {
      const T_REAL grade = T_LIBM(ldexp)(1, -(int)(k % n * 20 / n + k / n * 20 / n));
      a[k] = 0;
      a[n * n + k] = b[n * n + k];
      a[2 * n * n + k] = 1;
      a[3 * n * n + k] *= grade;
      b[3 * n * n + k] *= grade;
    }
    run_arranged(t, &p, COLUMN_MAJOR);
    assert_right(&p);
    problem_free(&p);
  }
}

/* The eigenvalues are the ratio of the units times 1/2 and 7/6. */
TEST_VARIANT(the_ends_of_the_range) {
  const T_REAL huge = T_LIBM(ldexp)(1, T_LIMIT(MAX_EXP) - 3), tiny = T_LIMIT(MIN) / 1024;
  const T_REAL units[][2] = {
      {huge, huge}, {huge, 1}, {tiny, T_LIMIT(MIN)}, {1, T_LIMIT(MIN)}, {tiny, 0x1p-40F}};
  problem p = sample_of(t, (recipe){COUNT(units), 2, 2, LOWER_VALUES, 1});
  for (int i = 0; i < COUNT(units); i++) {
    const T_REAL of_a = units[i][0], of_b = units[i][1];
    embed_block(&p, ARG_A, i, 2, (T_ELEMENT[]){4 * of_a, 3 * of_a, 3 * of_a, 4 * of_a}, 0);
    embed_block(&p, ARG_B, i, 2, (T_ELEMENT[]){4 * of_b, 2 * of_b, 2 * of_b, 4 * of_b}, 0);
  }
  run_arranged(t, &p, COLUMN_MAJOR);
  for (int i = 0; i < 2 * COUNT(units); i++) {
    assert_int_equal(problem_info(&p, i / 2), 0);
    assert_real_near(eigenvalues_of(&p)[i] / (units[i / 2][0] / units[i / 2][1]), i % 2 ? 7.0 / 6 : 0.5, 1);
  }
  problem_free(&p);
}

#if T_CPLX
TEST_VARIANT(the_diagonals_imaginary_parts_are_not_read) {
  for (int i = 0; i < COUNT(KERNEL_ORDERS) - 1; i++) {
    const int64_t n = KERNEL_ORDERS[i];
    problem p = sample_of(t, (recipe){2, n, n, i, 1});
    for (int64_t k = 0; k < n; k++)
      ((T_REAL *)&before_of(&p, ARG_A)[k + k * n])[1] = ((T_REAL *)&before_of(&p, ARG_B)[k + k * n])[1] = NAN;
    run_arranged(t, &p, COLUMN_MAJOR);
    assert_right(&p);
    problem_free(&p);
  }
}
#endif
