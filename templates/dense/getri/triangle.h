/* Inverts an upper triangle in place, a column at a time. Each row of the result solves x U = e, so X U - I
   is small. A strip is a constant number of rows, up to TILE. */
#pragma once
#include "common/tile.h"

LANE_FN real first_zero_pivot(matrix a) {
  real info = splat(0);
  for (int k = 0; k < a.rows; k++)
    info = note_failure(info, is_zero(*at(a, k, k)), k + 1);
  return info;
}

LANE_FN void clear_strip(tile *t, int rows) {
  unrolled_for (int i = 0; i < rows; i++)
    t->entry[i][0] = from_real(splat(0));
}

/* Finds a strip of the inverse's column above the diagonal, from the columns before it, and U's own from
   `top` down. */
LANE_FN void find_inverse_strip(tile *t, matrix u, int top, int rows, int col, divisor by) {
  const int past = top + rows;
  clear_strip(t, rows);
  unrolled_for (int k = 0; k < rows; k++)
    unrolled_for (int i = 0; i <= k; i++)
      t->entry[i][0] = minus_product(t->entry[i][0], *at(u, top + i, top + k), *at(u, top + k, col));
  subtract_from_tile(t, block_of(u, top, past, rows, col - past), block_of(u, past, col, col - past, 1),
                     false);
  unrolled_for (int i = 0; i < rows; i++)
    t->entry[i][0] = quotient_of(t->entry[i][0], by);
}

LANE_FN void invert_strip(matrix u, int top, int rows, int col, divisor by) {
  tile t;
  find_inverse_strip(&t, u, top, rows, col, by);
  store_tile(&t, block_of(u, top, col, rows, 1));
}

LANE_FN void invert_upper(matrix u) {
  for (int col = 0; col < u.cols; col++) {
    const divisor by = divisor_of(*at(u, col, col));
    int top = 0;
    for (; top + TILE <= col; top += TILE)
      invert_strip(u, top, TILE, col, by);
    unrolled_for (int rows = 1; rows < TILE; rows++)
      if (top + rows == col)
        invert_strip(u, top, rows, col, by);
    *at(u, col, col) = quotient_of(from_real(splat(1)), by);
  }
}

#ifdef KERNEL
#include "common/team.h"

/* A thread takes a row. The team meets at the end. */
LANE_FN void team_invert_upper(team us, matrix u) {
  rolled_for (int col = 0; col < u.cols; col++) {
    const divisor by = divisor_of(*at(u, col, col));
    tile t;
    t.entry[0][0] = quotient_of(from_real(splat(1)), by);
    if (us.rank < col)
      find_inverse_strip(&t, u, us.rank, 1, col, by);
    meet(us);
    if (us.rank <= col)
      *at(u, us.rank, col) = t.entry[0][0];
  }
  meet(us);
}
#endif
