/* What the tests of the banded, periodic and block solvers share. */
#pragma once
#include "common/test.h"
#include "runtime/explain.h"
#include "tests/support/solvers.h"

static inline int64_t member_length(const problem *p, int index) {
  return p->shapes[index].rows * p->shapes[index].cols;
}

static inline T_ELEMENT *input_in(const problem *p, int index, int64_t member) {
  return before_of(p, index) + member * member_length(p, index);
}

static inline T_ELEMENT *result_in(const problem *p, int index, int64_t member) {
  return data_of(p, index) + member * member_length(p, index);
}

static inline void clear_input(const problem *p, int index) {
  memset(p->before[index], 0, problem_bytes(p, index));
}

static inline size_t memory_for(const context *t, int64_t batch, size_t *member_bytes) {
  problem p;
  kiln_explanation found;
  assert_ok(problem_outline(&p, t->variant, (recipe){batch, 500, 2, 0, 1}));
  assert_ok(kiln_explain(t->queue, t->variant, p.arguments, &found));
  *member_bytes = 0;
  for (int i = 0; i < t->variant->parameter_count; i++)
    *member_bytes += (size_t)member_length(&p, i) * sizeof(T_ELEMENT);
  return found.bytes;
}

/* A host thread holds one bundle, of up to 32 members with their scratch arrays. */
TEST_VARIANT(memory_does_not_grow_with_the_batch) {
  size_t member_bytes;
  const size_t bytes = memory_for(t, 1 << 20, &member_bytes);
  assert_int_equal(memory_for(t, 1 << 26, &member_bytes), bytes);
  assert_in_range(bytes, 0, t->path->on_device ? 1 << 28 : 4 * 32 * member_bytes);
}

/* x86-64's baseline has no scalar lane. */
static inline const char *scalar_route(__attribute__((unused)) const context *t) {
#ifdef __x86_64__
  if (strcmp(t->path->isa, "baseline") == 0)
    return "lanes";
#endif
  return "scalar";
}

/* A device has no limits, but such members are long for it too. */
static inline void assert_right_by(const context *t, problem p, const char *host_route) {
  if (!t->path->on_device && !t->path->by_library)
    assert_string_equal(route_for(t, &p)->name, host_route);
  run_arranged(t, &p, PADDED);
  assert_right(&p);
  problem_free(&p);
}

#ifdef LIMIT_LANES_ELEMENTS
static inline problem band_sample(const context *t, int64_t rows, int64_t n) {
  const int64_t kl = (rows - 1) / 3;
  return sample_with(
      t, 1, SETTINGS({"kl", kl}, {"ku", rows - 1 - 2 * kl}, {"kd", rows - 1}, {"n", n}, {"nrhs", 1}));
}

TEST_VARIANT(a_member_on_each_side_of_each_limit) {
  static const int64_t shapes[][2] = {
      {LIMIT_LANES_ORDER, LIMIT_LANES_ORDER + 9}, {2, LIMIT_LANES_LENGTH}, {8, LIMIT_LANES_ELEMENTS / 8}};
  for (int i = 0; i < COUNT(shapes); i++) {
    if (!t->path->on_device && !t->path->by_library)
      assert_right_by(t, band_sample(t, shapes[i][0], shapes[i][1]), scalar_route(t));
    assert_right_by(t, band_sample(t, shapes[i][0] + (i == 0), shapes[i][1] + (i > 0)), "LAPACK");
  }
}
#else
/* Each operation has at least 5 elements for a row, or 80 for a cell of order 5. */
TEST_VARIANT(members_too_long_for_a_bundle_take_the_scalar_lane) {
  if (t->path->by_library || (T_CPLX && !is_full_run()))
    skip();
  assert_right_by(t,
                  sample_with(t, t->path->on_device ? 1 : 5,
                              SETTINGS({"m", LIMIT_BUNDLE_ELEMENTS / 5 + 1}, {"nb", 5},
                                       {"cells", LIMIT_BUNDLE_ELEMENTS / 80 + 1}, {"nrhs", 1})),
                  scalar_route(t));
}

/* Its arrays hold more than 2^24 elements in all, and a bundle would take gigabytes. */
TEST_VARIANT(so_do_members_near_the_limit_of_one_array) {
  if (t->path->on_device || t->path->by_library)
    skip();
  problem p;
  assert_ok(outline_with(&p, t, 100,
                         SETTINGS({"m", (1 << 24) / (strstr(OP_VARIANT, "periodic") ? 8 : 3)}, {"nb", 5},
                                  {"cells", (1 << 24) / 25}, {"nrhs", 3})));
  assert_string_equal(route_for(t, &p)->name, scalar_route(t));
}
#endif
