enum { DIAGONAL_POWER = 1 };
#include "dense/gecon/test.h"

/* A is [[1, -1, -1], [0, 1, 0], [0, 0, 1]], and its inverse has the moduli of those entries. */
TEST_VARIANT(a_worked_example_in_both_norms) {
  T_ELEMENT a[] = {1, -1, -1, 0, 1, 0, 0, 0, 1}; /* by rows */
  T_REAL one_norm[] = {2}, infinity_norm[] = {3}, by_columns[1], by_rows[1];
  const T_ELEMENT *factors = INPUT(a);
  const kiln_layout layout = kiln_rowmajor(1, 3, 3);
  assert_ok(T_FN(gecon)(t->queue, KILN_ONE_NORM, factors, layout, INPUT(one_norm), OUTPUT(by_columns)));
  assert_ok(
      T_FN(gecon)(t->queue, KILN_INFINITY_NORM, factors, layout, INPUT(infinity_norm), OUTPUT(by_rows)));
  take_back(t);
  assert_real_near(by_columns[0], 1.0 / 4, 1);
  assert_real_near(by_rows[0], 1.0 / 9, 1);
}
