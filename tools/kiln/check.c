/* kiln check: every variant on sample input, judged by residuals that share no code with the kernels. */
#include "check/sparse_lu.h"
#include "runtime/explain.h"
#include "tools/kiln/check_fusion.h"
#include "tools/kiln/commands.h"
#include "tools/kiln/failure.h"
#include "tools/kiln/target.h"
#include "tools/kiln/variants.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Kernels change at orders 4, 32 and 64. Odd batches leave the last bundle of lanes partly filled. */
static const struct {
  int64_t order, other, batch;
} sizes[] = {{1, 1, 37}, {2, 3, 19},  {3, 1, 35},  {4, 4, 17},  {5, 2, 33},
             {8, 11, 7}, {16, 1, 19}, {31, 2, 17}, {32, 32, 5}, {33, 40, 3},
             {63, 1, 9}, {64, 64, 3}, {65, 7, 3},  {66, 90, 1}, {90, 65, 1}};

/* Residuals of larger orders are slow, so those sizes share out the combinations of flags. */
enum { EVERY_FLAG_ORDER = 8, FLAGS_PER_LARGE_SIZE = 4 };

typedef struct {
  int cases;
  double worst;       /* in units of the precision */
  char failure[1024]; /* the first, or empty */
} tally;

static void record_failure(tally *seen, const problem *p, recipe wanted, const char *cause) {
  if (seen->failure[0])
    return;
  char flags[256] = "";
  for (int i = 0; i < p->variant->parameter_count; i++) {
    const kiln_parameter *parameter = &p->variant->parameters[i];
    for (const kiln_choice *choice = parameter->choices; choice && choice->name; choice++)
      if (choice->value == p->arguments[i].integer)
        snprintf(flags + strlen(flags), sizeof flags - strlen(flags), ", %s", choice->name);
  }
  snprintf(seen->failure, sizeof seen->failure, "sizes %" PRId64 " and %" PRId64 ", batch %" PRId64 "%s: %s",
           wanted.order, wanted.other, wanted.batch, flags, cause);
}

static void judge_members(const problem *p, recipe wanted, tally *seen) {
  for (int64_t member = 0; member < p->batch; member++) {
    double residual;
    const bool is_right = problem_is_right(p, member, &residual);
    seen->worst = fmax(seen->worst, residual);
    if (is_right)
      continue;
    char cause[100];
    snprintf(cause, sizeof cause, "matrix %" PRId64 " has info %d and residual %.3g", member,
             problem_info(p, member), residual);
    record_failure(seen, p, wanted, cause);
  }
}

static void check_case(const kiln_registration *variant, recipe wanted, const target *where, tally *seen) {
  problem p;
  seen->cases++;
  if (problem_sample_near(&p, variant, &wanted) == KILN_OK &&
      problem_run(&p, where->queue, where->device != HOST, NULL) == KILN_OK)
    judge_members(&p, wanted, seen);
  else
    record_failure(seen, &p, wanted, kiln_last_error());
  problem_free(&p);
}

/* Prints one row of the table, and says whether it passed. */
static bool report(const kiln_registration *variant, const kiln_choice *route, const tally *seen) {
  printf("%-26s %-8s %5d %14.3g  %s%s\n", variant->name, route->name, seen->cases, seen->worst,
         seen->failure[0]                 ? "FAILED at "
         : find_check(variant->operation) ? "ok"
                                          : "ok, against the scalar lane only",
         seen->failure);
  fflush(stdout);
  return !seen->failure[0];
}

/* A pattern that is compiled, unless the route is the library's, and one that is too long for that. */
static bool check_sparse_lu(const kiln_registration *variant, const kiln_choice *route, const target *where) {
  enum { ENTRIES_IN_ROW = 4 };
  static const recipe patterns[] = {{.batch = 37, .order = 9, .other = 2, .seed = 1},
                                    {.batch = 3, .order = 200, .other = 1, .seed = 2}};
  tally seen = {0};
  for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
    for (recipe wanted = patterns[i]; wanted.flags < flag_combinations(variant); wanted.flags++) {
      problem p = sparse_lu_sample(variant, wanted, ENTRIES_IN_ROW);
      seen.cases++;
      if (sparse_lu_run(&p, where->queue, where->device != HOST, NULL) == KILN_OK)
        judge_members(&p, wanted, &seen);
      else
        record_failure(&seen, &p, wanted, kiln_last_error());
      problem_free(&p);
    }
  return report(variant, route, &seen);
}

static bool check_variant(const kiln_registration *variant, const kiln_choice *route, const target *where) {
  const int combinations = flag_combinations(variant);
  tally seen = {0};
  for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
    const bool takes_all = sizes[s].order <= EVERY_FLAG_ORDER || combinations < FLAGS_PER_LARGE_SIZE;
    for (int i = 0; i < (takes_all ? combinations : FLAGS_PER_LARGE_SIZE); i++) {
      const recipe wanted = {.batch = sizes[s].batch,
                             .order = sizes[s].order,
                             .other = sizes[s].other,
                             .flags = seen.cases % combinations,
                             .seed = (uint64_t)seen.cases + 1};
      check_case(variant, wanted, where, &seen);
    }
  }
  return report(variant, route, &seen);
}

/* Takes every `word` out of the line, and says whether there was one. */
static bool take_word(command_line *line, const char *word) {
  const int count = line->word_count;
  line->word_count = 0;
  for (int i = 0; i < count; i++)
    if (strcmp(line->words[i], word) != 0)
      line->words[line->word_count++] = line->words[i];
  return line->word_count < count;
}

static bool check_selected(const command_line *line, bool names_fused, const target *where) {
  const bool wants_variants = line->word_count || !names_fused,
             wants_fused = !line->word_count || names_fused;
  printf("Checking on ");
  print_target(where);
  printf(". Residuals are in units of the precision, and must be below %d.\n\n", RESIDUAL_LIMIT);
  printf("%-26s %-8s %5s %14s  %s\n", "variant", "route", "cases", "worst residual", "verdict");
  int rows = 0, passed = 0;
  for (const kiln_registration *const *each = kiln_registrations(); wants_variants && *each; each++)
    for (const kiln_choice *route = routes; route->name && is_selected(*each, line->words, line->word_count);
         route++) {
      if (!set_route(where, route->value))
        return false;
      if (route->value == KILN_ROUTE_LIBRARY && !kiln_has_library_route(*each, where->device != HOST))
        continue;
      passed += check_variant(*each, route, where);
      rows++;
    }
  for (const kiln_registration *const *each = sparse_lu_variants(); wants_variants && *each; each++)
    for (const kiln_choice *route = routes; route->name && is_selected(*each, line->words, line->word_count);
         route++) {
      if (!set_route(where, route->value))
        return false;
      passed += check_sparse_lu(*each, route, where);
      rows++;
    }
  if (!set_route(where, KILN_ROUTE_AUTO))
    return false;
  const int unfused_rows = rows;
  if (wants_fused)
    check_fusions(where, &rows, &passed);
  if (names_fused && rows == unfused_rows)
    return FAILURE(NO_FUSION);
  printf("\n%d passed, %d failed\n", passed, rows - passed);
  return passed == rows || FAILURE("%d of %d checks failed", rows - passed, rows);
}

bool check_command(command_line *line) {
  target where = {0};
  const bool names_fused = take_word(line, "fused");
  const bool has_passed = are_known(line->words, line->word_count) &&
                          open_target(line, strcmp(kiln_platform(), "cpu") == 0 ? HOST : 0, &where) &&
                          refuse_other_options(line, "check") && check_selected(line, names_fused, &where);
  kiln_queue_destroy(where.queue);
  return has_passed;
}
