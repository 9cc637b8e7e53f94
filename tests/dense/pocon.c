enum { DIAGONAL_POWER = 2 };
#include "dense/gecon/test.h"

/* A is [[4, -2], [-2, 2]], and its inverse [[1/2, 1/2], [1/2, 1]]. */
TEST_VARIANT(a_worked_example) {
  T_ELEMENT a[] = {2, NAN, -1, 1}; /* by rows */
  T_REAL anorm[] = {6}, rcond[1];
  assert_ok(T_FN(pocon)(t->queue, KILN_LOWER, INPUT(a), kiln_rowmajor(1, 2, 2), INPUT(anorm), OUTPUT(rcond)));
  take_back(t);
  assert_real_near(rcond[0], 1.0 / 9, 1);
}
