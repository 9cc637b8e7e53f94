/* Estimates the 1-norm of an inverse by the method of Hager and Higham, with LAPACK's choices of vectors.
   Each round solves for one. The matrix is L D U, with unit triangles, and `ldu` holds them round the inverse
   of D. It is scaled to a norm of about 1, so a solve overflows only if the condition number all but does. */
#pragma once
#include "common/modulus.h"
#include "dense/trsm/lane.h"

/* After the first two, even rounds solve with the transpose to find a promising column of the inverse, and
   odd ones measure that column. */
enum { ALTERNATING_ROUND, UNIFORM_ROUND, FIRST_CHOICE, ESTIMATE_ROUNDS = 10 };

typedef struct {
  real by_alternating, by_climbing; /* lower bounds of the norm */
  real column;                      /* the one to measure next */
  mask going;
} norm_search;

LANE_FN norm_search begin_norm_search(void) {
  const norm_search search = {splat(0), splat(0), splat(-1), every_lane()};
  return search;
}

LANE_FN bool chooses_column(int round) { return round >= FIRST_CHOICE && round % 2 == 0; }

/* Replaces an entry of the last round's solution by that of this round's right-hand side. */
LANE_FN void pose_entry(const norm_search *search, int round, matrix x, int i) {
  const T_REAL slope = (T_REAL)1 / (T_REAL)(x.rows > 1 ? x.rows - 1 : 1);
  value *entry = at(x, i, 0);
  if (round == ALTERNATING_ROUND)
    *entry = from_real(times(plus_times(splat(1), from_int(i), splat(slope)), splat(i % 2 ? -1 : 1)));
  else if (round == UNIFORM_ROUND)
    *entry = from_real(splat((T_REAL)1 / (T_REAL)x.rows));
  else if (chooses_column(round))
    *entry = conjugate(phase_of(*entry));
  else
    *entry = from_real(choose(equal(search->column, from_int(i)), splat(1), splat(0)));
}

/* Stops where the last column is as promising as any. Returns the sum of the moduli. */
LANE_FN real choose_column(norm_search *search, matrix x) {
  real total = splat(0), largest = splat(-1), of_last = splat(-1), best = splat(0), place = splat(0);
  for (int i = 0; i < x.rows; i++, place = plus(place, splat(1))) {
    const real size = modulus_of(*at(x, i, 0));
    of_last = choose(equal(search->column, place), size, of_last);
    best = choose(less(largest, size), place, best);
    largest = larger(size, largest);
    total = plus(total, size);
  }
  search->column = best;
  search->going = both(search->going, less(of_last, largest));
  return total;
}

/* Stops where a column is no larger than the last. Returns the sum of the moduli. */
LANE_FN real measure_solution(norm_search *search, int round, matrix x) {
  real total = splat(0);
  for (int i = 0; i < x.rows; i++)
    total = plus(total, modulus_of(*at(x, i, 0)));
  if (round == ALTERNATING_ROUND) {
    search->by_alternating = over(total, times(splat((T_REAL)1.5), from_int(x.rows)));
  } else {
    search->going = both(search->going, less(search->by_climbing, total));
    search->by_climbing = choose(search->going, total, search->by_climbing);
  }
  return total;
}

LANE_FN void judge_solution(norm_search *search, int round, matrix x) {
  const mask was_going = search->going;
  const real total = chooses_column(round) ? choose_column(search, x) : measure_solution(search, round, x);
  search->by_climbing =
      choose(both(was_going, opposite(is_finite(total))), splat(INFINITY), search->by_climbing);
  search->going = both(search->going, is_finite(total));
}

LANE_FN real estimate_from(norm_search search) { return larger(search.by_alternating, search.by_climbing); }

LANE_FN void solve_by_ldu(matrix ldu, matrix x) {
  for (int pass = 0; pass < 2; pass++) {
    for (int i = 0; pass == 1 && i < x.rows; i++)
      *at(x, i, 0) = product_of(*at(x, i, 0), *at(ldu, i, i));
    solve_lower(pass ? reversed(ldu) : ldu, column_of(pass ? upside_down(x) : x, 0), true);
  }
}

/* Infinite where a solve overflows. `room` has a value for each row. */
LANE_FN real estimate_inverse_norm(matrix ldu, value *room) {
  const matrix x = matrix_of(room, ldu.rows, 1, 1, ldu.rows);
  norm_search search = begin_norm_search();
  for (int round = 0; x.rows > 0 && round < ESTIMATE_ROUNDS && any(search.going); round++) {
    for (int i = 0; i < x.rows; i++)
      pose_entry(&search, round, x, i);
    solve_by_ldu(chooses_column(round) ? transposed(ldu) : ldu, x);
    judge_solution(&search, round, x);
  }
  return estimate_from(search);
}

#ifdef KERNEL
#include "common/team.h"

/* A thread takes a row. The team meets first. */
LANE_FN void team_solve_unit_lower(team us, matrix l, matrix x) {
  rolled_for (int k = 0; k < x.rows; k++) {
    meet(us);
    if (us.rank > k && us.rank < x.rows)
      *at(x, us.rank, 0) = minus_product(*at(x, us.rank, 0), *at(l, us.rank, k), *at(x, k, 0));
  }
}

/* Every thread judges each solution, so all agree on when to stop, and get the result. */
LANE_FN real team_estimate_inverse_norm(team us, matrix ldu, value *room) {
  const matrix x = matrix_of(room, ldu.rows, 1, 1, ldu.rows);
  norm_search search = begin_norm_search();
  rolled_for (int round = 0; x.rows > 0 && round < ESTIMATE_ROUNDS && any(search.going); round++) {
    const matrix turned = chooses_column(round) ? transposed(ldu) : ldu;
    if (us.rank < x.rows)
      pose_entry(&search, round, x, us.rank);
    team_solve_unit_lower(us, turned, x);
    if (us.rank < x.rows)
      room[us.rank] = product_of(room[us.rank], *at(ldu, us.rank, us.rank));
    team_solve_unit_lower(us, reversed(turned), upside_down(x));
    judge_solution(&search, round, x);
    meet(us);
  }
  return estimate_from(search);
}
#endif
