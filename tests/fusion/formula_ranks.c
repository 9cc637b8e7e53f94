/* The words that take singular matrices. */
#include "tests/fusion/formula_model.h"

/* The members are a matrix of rank 2, a scaled exchange of rows, and one with a NaN. */
static void check_det_and_lstsq(const context *t, kiln_dtype dtype) {
  static const double given[3][9] = {
      {1, 2, 3, 4, 5, 6, 7, 8, 9}, {0, 0x1p60, 0, 0x1p70, 0, 0, 0, 0, 0x3p-100}, {1, 0, 0, 0, NAN}};
  const double near = dtype == KILN_F32 ? 1e-5 : 1e-13;
  need_formula_route(t, dtype);
  if (t->path->by_library)
    need_variant("dlstsq"), need_variant("dgetrf");
  tensor tensors[] = {make_tensor("a", dtype, (extents){3, 3, 3}, BY_ROWS),
                      make_tensor("d", dtype, (extents){3, 1, 1}, BY_ROWS),
                      make_tensor("x", dtype, (extents){3, 3, 3}, BY_ROWS),
                      make_tensor("info", KILN_I32, (extents){3, 1, 1}, BY_ROWS)};
  for (int i = 0; i < 27; i++)
    set_element(&tensors[0], i, given[i / 9][i % 9]);
  kiln_fusion *fusion = compile_text(t, "d = det(a)\nx = lstsq(a[0:2, :], a[0:2, :])\ninfo = failure()",
                                     tensors, COUNT(tensors));
  run_on_path(t, fusion, tensors, COUNT(tensors), ~UINT32_C(1));
  assert_true(fabs(get_element(&tensors[1], 0)) < near && get_element(&tensors[1], 1) == -0x3p30 &&
              isnan(get_element(&tensors[1], 2)));
  static const double first_row[] = {5.0 / 6, 1.0 / 3, -1.0 / 6};
  for (int i = 0; i < 3; i++) {
    assert_true(fabs(get_element(&tensors[2], i) - first_row[i]) < near);
    assert_true(fabs(get_element(&tensors[2], 9 + 4 * i) - (i < 2)) < near &&
                isnan(get_element(&tensors[2], 18 + i)));
    assert_true(get_element(&tensors[3], i) == (i == 2 ? 2 : 0));
  }
  kiln_fusion_destroy(fusion);
  free_tensors(tensors, COUNT(tensors));
}

TEST_ON_PATHS(formula_det_and_lstsq_take_any_rank) {
  check_det_and_lstsq(t, KILN_F64);
  if (is_full_run() || t->path->by_library)
    check_det_and_lstsq(t, KILN_F32);
}

TEST_ON_PATHS(formula_det_is_nan_wherever_an_infinity_lies) {
  need_formula_route(t, KILN_F64);
  if (t->path->by_library)
    need_variant("dgetrf");
  tensor tensors[] = {make_tensor("a", KILN_F64, (extents){4, 2, 2}, BY_ROWS),
                      make_tensor("d", KILN_F64, (extents){4, 1, 1}, BY_ROWS)};
  for (int member = 0; member < 4; member++)
    for (int i = 0; i < 4; i++)
      set_element(&tensors[0], 4 * member + i, i == member ? INFINITY : (double)(i % 3 == 0));
  kiln_fusion *fusion = compile_text(t, "d = det(a)", tensors, COUNT(tensors));
  run_on_path(t, fusion, tensors, COUNT(tensors), ~UINT32_C(1));
  for (int member = 0; member < 4; member++)
    assert_true(isnan(get_element(&tensors[1], member)));
  kiln_fusion_destroy(fusion);
  free_tensors(tensors, COUNT(tensors));
}
