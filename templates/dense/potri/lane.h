/* The inverse of U^H U is X X^H, where X is that of U. Both steps work in place. */
#pragma once
#include "dense/getri/triangle.h"

/* The lower triangle, transposed, is the upper one of conj(A). */
LANE_FN matrix as_upper(kiln_uplo uplo, matrix a) { return uplo == KILN_UPPER ? a : transposed(a); }

/* Finds a strip of a column of X X^H, from X's columns from that one on. `origin` is 0, or NaN to spoil it.
 */
LANE_FN void find_square_strip(tile *t, matrix x, int top, int rows, int col, real origin) {
  const int depth = x.cols - col;
  clear_strip(t, rows);
  subtract_from_tile(t, block_of(x, top, col, rows, depth), transposed(block_of(x, col, col, 1, depth)),
                     true);
  unrolled_for (int i = 0; i < rows; i++)
    t->entry[i][0] = difference_of(value_of(origin, origin), t->entry[i][0]);
}

LANE_FN void square_strip(matrix x, int top, int rows, int col, real origin) {
  tile t;
  find_square_strip(&t, x, top, rows, col, origin);
  store_tile(&t, block_of(x, top, col, rows, 1));
}

/* Fused products leave a residue in the diagonal's imaginary parts. */
LANE_FN void make_diagonal_real(matrix x, int col) {
  *at(x, col, col) = from_real(real_part(*at(x, col, col)));
}

LANE_FN real nan_if_failed(real info) { return choose(is_positive(info), splat(NAN), splat(0)); }

LANE_FN void potri(kiln_uplo uplo, matrix a, real *info) {
  const matrix x = as_upper(uplo, a);
  *info = first_zero_pivot(x);
  const real origin = nan_if_failed(*info);
  invert_upper(x);
  for (int col = 0; col < x.cols; col++) {
    const int odd = odd_rows(col + 1);
    unrolled_for (int rows = 1; rows < TILE; rows++)
      if (rows == odd)
        square_strip(x, 0, rows, col, origin);
    for (int top = odd; top <= col; top += TILE)
      square_strip(x, top, TILE, col, origin);
    make_diagonal_real(x, col);
  }
}
