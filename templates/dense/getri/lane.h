/* LAPACK's method, in place: invert U, solve X L = inverse(U), and exchange X's columns. */
#pragma once
#include "dense/getri/triangle.h"
#include "dense/getrs/lane.h"

/* Below the diagonal, the inverse of U is zero. */
LANE_FN void set_multiplier_aside(matrix a, int row, int col, value *held) {
  held[row] = *at(a, row, col);
  *at(a, row, col) = from_real(splat(0));
}

/* The columns after `col` are solved, and `held` has L's. */
LANE_FN void solve_strip_by_multipliers(matrix a, int top, int rows, int col, value *held) {
  const int after = a.cols - col - 1;
  tile t;
  load_tile(&t, block_of(a, top, col, rows, 1));
  subtract_from_tile(&t, block_of(a, top, col + 1, rows, after),
                     matrix_of(held + col + 1, after, 1, 1, after), false);
  store_tile(&t, block_of(a, top, col, rows, 1));
}

LANE_FN void solve_by_multipliers(matrix a, value *held) {
  const int odd = odd_rows(a.rows);
  for (int col = a.cols - 2; col >= 0; col--) {
    for (int row = col + 1; row < a.rows; row++)
      set_multiplier_aside(a, row, col, held);
    unrolled_for (int rows = 1; rows < TILE; rows++)
      if (rows == odd)
        solve_strip_by_multipliers(a, 0, rows, col, held);
    for (int top = odd; top < a.rows; top += TILE)
      solve_strip_by_multipliers(a, top, TILE, col, held);
  }
}

LANE_FN void getri(matrix a, const real *ipiv, real *info, value *held) {
  *info = first_zero_pivot(a);
  invert_upper(a);
  solve_by_multipliers(a, held);
  apply_pivots(transposed(a), ipiv, true);
  spoil_if_pivots_stray(a, ipiv);
  spoil(a, is_positive(*info));
}
