/* Those who carry out a step: the host's lanes, a GPU's thread, or the teams of a warp. A team's threads
   share a matrix's rows, and meet after each step. */
#pragma once
#include "common/lane.h"

#if IN_TEAMS
#include "dense/gesvd/team.h"
#include "dense/inverse/team.h"
#include "dense/posv/team.h"
#include "dense/slogdet/team.h"
#include "dense/syevd/team.h"
#endif

typedef struct {
  int64_t first, last; /* the members, of which the last stands in for any beyond it */
#if IN_TEAMS
  team own;
  int place;          /* of the team's member among the warp's */
  const value *rooms; /* the members', which follow the common one */
#endif
} crew;

#if IN_TEAMS
LANE_FN int first_row_for(crew us) { return us.own.rank; }
LANE_FN void finish_step(crew us) { meet(us.own); }
enum { ROWS_APART = TEAM_SIZE };
#define TOGETHER(name, ...) team_##name(us.own, __VA_ARGS__)
#else
LANE_FN int first_row_for(__attribute__((unused)) crew us) { return 0; }
LANE_FN void finish_step(__attribute__((unused)) crew us) {}
enum { ROWS_APART = 1 };
#define TOGETHER(name, ...) name(__VA_ARGS__)
#endif

/* Declares `row` and `col`. */
#define EACH_OWN_ELEMENT(us, a)                                                                              \
  for (int col = 0; col < (a).cols; col++)                                                                   \
    side_for (int row = first_row_for(us); row < (a).rows; row += ROWS_APART)
