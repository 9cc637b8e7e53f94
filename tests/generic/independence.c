/* A matrix's result is its own: it depends on no neighbour, position, thread count or earlier call. */
#define _GNU_SOURCE /* fegetexcept */
#include "runtime/route.h"
#include "runtime/variant.h"
#include "tests/support/arrange.h"
#include "tests/support/hostile_mode.h"

#include <fenv.h>

static void assert_as_good(const context *t, const problem *got, const problem *wanted, int64_t first,
                           int order) {
  if (runs_own_kernel(t, order))
    assert_same_bits(got, wanted, first, got->batch);
  else
    assert_right(got);
}

TEST_BATCHED_VARIANTS(any_batch_size_and_position) {
  static const int counts[] = {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 47};
  for (int order = 2; order <= 9; order += 7) {
    problem whole = sample_of(t, (recipe){50, order, order, order, 1});
    run_arranged(t, &whole, COLUMN_MAJOR);
    for (int i = 0; i < COUNT(counts); i++) {
      problem part = excerpt_of(&whole, i, counts[i]);
      run_arranged(t, &part, i % 3 ? COLUMN_MAJOR : INTERLEAVED);
      assert_as_good(t, &part, &whole, i, order);
      problem_free(&part);
    }
    problem_free(&whole);
  }
}

/* Past a grid's y and z, and past what a vendor takes in one call. */
TEST_BATCHED_VARIANTS(very_many_members) {
  if (is_sparse_solver(t->variant))
    skip();
  if (!is_full_run() &&
      (dtype_is_complex(t->variant->dtype) || (t->variant->dtype == KILN_F64 && !t->path->on_device)))
    skip();
  problem few = sample_of(t, (recipe){7, 2, 2, 0, 1}),
          many = excerpt_of(&few, 0, is_full_run() ? 524281 : 65536 + 9);
  run_arranged(t, &few, COLUMN_MAJOR);
  run_arranged(t, &many, t->path->by_library ? ROW_MAJOR : COLUMN_MAJOR);
  assert_as_good(t, &many, &few, 0, 2);
  problem_free(&few);
  problem_free(&many);
}

static void overwrite_member(const problem *p, int64_t member, number with) {
  for (int i = 0; i < p->variant->parameter_count; i++) {
    const kiln_parameter *parameter = &p->variant->parameters[i];
    const int64_t count = p->shapes[i].rows * p->shapes[i].cols;
    for (int64_t element = 0; p->shapes[i].reads && element < count; element++)
      write_element(p->before[i], parameter->dtype, member * count + element,
                    !holds_integers(parameter) ? with
                    : member % 2               ? INT32_MAX
                                               : INT32_MIN);
  }
}

/* Members 1 to 4 become NaN, zero, infinite and singular, with absurd integers. */
static void spoil_members(const problem *p) {
  overwrite_member(p, 1, NAN);
  overwrite_member(p, 2, 0);
  overwrite_member(p, 3, INFINITY);
  overwrite_member(p, 4, 1);
}

TEST_BATCHED_VARIANTS(bad_members_harm_no_other) {
  static const int orders[] = {2, 7, 20, 70};
  for (int i = 0; i < COUNT(orders); i++) {
    const recipe wanted = {7, orders[i], orders[i], i, 1};
    problem clean = sample_of(t, wanted), mixed = sample_of(t, wanted);
    spoil_members(&mixed);
    run_arranged(t, &clean, COLUMN_MAJOR);
    run_arranged(t, &mixed, COLUMN_MAJOR);
    assert_true(has_same_bits(&mixed, 0, &clean, 0));
    assert_true(has_same_bits(&mixed, 5, &clean, 5));
    assert_true(has_same_bits(&mixed, 6, &clean, 6));
    problem_free(&clean);
    problem_free(&mixed);
  }
}

TEST_BATCHED_VARIANTS(any_thread_count) {
  if (t->path->on_device)
    skip();
  problem alone = sample_of(t, (recipe){11, 9, 9, 1, 1}), many = excerpt_of(&alone, 0, 3001);
  run_arranged(t, &alone, COLUMN_MAJOR);
  for (int threads = 2; threads <= 5; threads += threads - 1) {
    context threaded = *t;
    threaded.queue = open_path(t->path, threads);
    run_arranged(&threaded, &many, threads == 2 ? INTERLEAVED : threads == 3 ? PACKED_8 : SHUFFLED);
    kiln_queue_destroy(threaded.queue);
    assert_as_good(t, &many, &alone, 0, 9);
  }
  problem_free(&alone);
  problem_free(&many);
}

/* A batch of one takes the scalar lane, which every instruction set with a fused multiply-add must equal. */
TEST_BATCHED_VARIANTS(the_scalar_lane_gives_the_same_bits) {
  static const int orders[] = {1, 4, 5, 6, 11, 19, 32, 47};
  if (t->path->by_library || t->path->on_device)
    skip();
  for (int i = 0; i < COUNT(orders); i++) {
    problem whole = sample_of(t, (recipe){17, orders[i], orders[(i + 3) % COUNT(orders)], 5 * i, 1});
    run_arranged(t, &whole, COLUMN_MAJOR);
    for (int member = 0; member < 17; member += 4) {
      problem one = excerpt_of(&whole, member, 1);
      run_arranged(t, &one, COLUMN_MAJOR);
      assert_same_bits(&one, &whole, member, 1);
      problem_free(&one);
    }
    problem_free(&whole);
  }
}

/* Sums of zeros and ones cancel exactly, and the sign of such a zero can choose a reflector or a push. */
static void fill_with_signed_zeros(const problem *p, generator *source) {
  static const double parts[] = {0, -0.0, 1, -1};
  for (int i = 0; i < p->variant->parameter_count; i++) {
    const kiln_parameter *parameter = &p->variant->parameters[i];
    if (!p->shapes[i].reads || holds_integers(parameter) || parameter->shared)
      continue;
    for (int64_t element = 0; element < p->batch * p->shapes[i].rows * p->shapes[i].cols; element++) {
      const union {
        double parts[2];
        number whole;
      } drawn = {{parts[random_below(source, 4)], parts[random_below(source, 3)]}};
      write_element(p->before[i], parameter->dtype, element, drawn.whole);
    }
  }
}

TEST_BATCHED_VARIANTS(signed_zeros_give_the_same_bits_alone) {
  generator source = {1, false};
  if (t->path->by_library || t->path->on_device || is_sparse_solver(t->variant))
    skip();
  for (int order = 2; order <= 9; order += order - 1) {
    problem whole = sample_of(t, (recipe){order < 5 ? 96 : 16, order, order, order - 2, 1});
    fill_with_signed_zeros(&whole, &source);
    run_arranged(t, &whole, COLUMN_MAJOR);
    make_nans_alike(&whole);
    for (int member = 0; member < whole.batch; member++) {
      problem one = excerpt_of(&whole, member, 1);
      assert_ok(problem_run(&one, t->queue, false, NULL));
      make_nans_alike(&one);
      assert_same_bits(&one, &whole, member, 1);
      problem_free(&one);
    }
    problem_free(&whole);
  }
}

static void assert_bits_of_the_host(const context *t, const context *host, problem p) {
  problem on_host = excerpt_of(&p, 0, p.batch);
  if (route_for(t, &p)->kind == ROUTE_OWN && route_for(host, &p)->kind == ROUTE_OWN) {
    run_arranged(t, &p, COLUMN_MAJOR);
    run_arranged(host, &on_host, COLUMN_MAJOR);
    make_nans_alike(&p);
    make_nans_alike(&on_host);
    assert_same_bits(&p, &on_host, 0, p.batch);
  }
  problem_free(&p);
  problem_free(&on_host);
}

static bool is_among(const char *operation, const char *const *names) {
  while (*names && strcmp(operation, *names) != 0)
    names++;
  return *names;
}

/* Entries of 0 and 1 give ties between pivots, and singular matrices. The others here order a sum, a sweep or
   equal values in their own way. */
TEST_BATCHED_VARIANTS(a_device_gives_the_bits_of_the_host) {
  static const char *const exact[] = {
      "potrf", "potrs", "posv",  "getrf", "getrs", "gesv",          "inverse", "trsm",  "geqrf", "orgqr",
      "sytrd", "gemm",  "syrk",  "herk",  "gbtrf", "gbtrs",         "gbsv",    "pbtrf", "pbtrs", "pbsv",
      "gttrf", "gttrs", "bttrf", "bttrs", "btsv",  "gtsv_periodic", "geqp3",   "lstsq", "pinv",  "slogdet",
      "getri", "potri", "gecon", "pocon", NULL};
  static const char *const indefinite[] = {"sytrf", "sytrs", "sysv", "hetrf", "hetrs", "hesv", NULL};
  static const char *const but_for_ties[] = {"syevd", "gesvd", "sygvd", NULL};
  static const int shapes[][2] = {{3, 3},  {4, 4},  {5, 5},   {8, 1},   {9, 14}, {16, 16},
                                  {23, 7}, {25, 1}, {32, 32}, {40, 40}, {37, 2}, {20, 50}};
  static const path best = {"host", "", false, false};
  const bool takes_ties =
      is_among(t->variant->operation, exact) || is_among(t->variant->operation, indefinite);
  if (!t->path->on_device || t->path->by_library ||
      !(takes_ties || is_among(t->variant->operation, but_for_ties)))
    skip();
  const context host = {&best, t->variant, open_path(&best, 1)};
  generator source = {1, false};
  for (int i = 0; i < COUNT(shapes) && strcmp(kiln_queue_name(host.queue), "baseline") != 0; i++) {
    const recipe wanted = {shapes[i][0] < 20 ? 11 : 3, shapes[i][0], shapes[i][1], i, 1};
    assert_bits_of_the_host(t, &host, sample_of(t, wanted));
    if (takes_ties) {
      const problem tied = sample_of(t, wanted);
      fill_with_signed_zeros(&tied, &source);
      assert_bits_of_the_host(t, &host, tied);
    }
  }
  kiln_queue_destroy(host.queue);
}

/* Gaps between columns keep a batch from an .op file's unrolled kernels. The other layouts here take them. */
TEST_BATCHED_VARIANTS(unrolled_kernels_give_the_same_bits) {
  static const arrangement direct[] = {COLUMN_MAJOR, ROW_MAJOR, INTERLEAVED, SHUFFLED, PACKED_16};
  if (t->path->by_library || t->path->on_device || !((const kiln_variant *)t->variant)->accepts)
    skip();
  for (int i = 0; i < 10; i++) {
    const int order = 2 + i / 2;
    problem padded = sample_of(t, (recipe){39, order, i % 2 ? order : 1, 0, 1});
    spoil_members(&padded);
    run_arranged(t, &padded, PADDED);
    make_nans_alike(&padded);
    for (int k = 0; k < COUNT(direct) + 7; k++) {
      const bool is_alone = k >= COUNT(direct);
      const int first = is_alone ? k - COUNT(direct) : 0;
      problem p = excerpt_of(&padded, first, is_alone ? 1 : padded.batch);
      run_arranged(t, &p, is_alone ? SPREAD : direct[k]);
      make_nans_alike(&p);
      assert_same_bits(&p, &padded, first, p.batch);
      problem_free(&p);
    }
    problem_free(&padded);
  }
}

/* The batch fills whole bundles, which may stay in the caller's memory, and leaves a few members to be moved.
 */
TEST_BATCHED_VARIANTS(working_in_place_gives_the_same_bits) {
  static const arrangement in_lanes[] = {PACKED_8, PACKED_16, PACKED_UNALIGNED, INTERLEAVED_PADDED,
                                         INTERLEAVED_UNALIGNED};
  static const recipe cases[] = {{37, 5, 1, 0, 1}, {37, 6, 6, 0, 2},  {37, 7, 1, 0, 3},  {37, 8, 8, 0, 4},
                                 {37, 9, 3, 1, 5}, {35, 16, 1, 2, 6}, {35, 17, 1, 0, 7}, {19, 35, 1, 0, 8}};
  if (t->path->by_library || t->path->on_device || dtype_is_complex(t->variant->dtype) ||
      is_sparse_solver(t->variant))
    skip();
  for (int i = 0; i < COUNT(cases); i++) {
    problem moved = sample_of(t, cases[i]), p = sample_of(t, cases[i]);
    run_arranged(t, &moved, PADDED);
    for (int k = 0; k < COUNT(in_lanes); k++) {
      run_arranged(t, &p, in_lanes[k]);
      assert_as_good(t, &p, &moved, 0, (int)cases[i].order);
    }
    problem_free(&moved);
    problem_free(&p);
  }
}

static void check_in_hostile_mode(const context *t, const problem *sample, int64_t first, int64_t count) {
  problem usual = excerpt_of(sample, first, count), p = excerpt_of(sample, first, count);
  run_arranged(t, &usual, COLUMN_MAJOR);
  placement placed = place(t, &p, COLUMN_MAJOR, false);

  fenv_t original;
  fegetenv(&original);
  enter_hostile_mode();
  const int traps = fegetexcept();
  const kiln_status status = kiln_apply(t->queue, t->variant, placed.arguments);
  const int traps_after = fegetexcept(), rounding = fegetround(), raised = fetestexcept(FE_ALL_EXCEPT);
  volatile float tiny = 0x1p-126F, half = tiny / 2;
  fesetenv(&original);

  assert_ok(status);
  assert_int_equal(traps_after, traps);
  assert_int_equal(rounding, FE_UPWARD);
  assert_int_equal(raised, 0);
#if defined(__x86_64__)
  assert_true(half == 0);
#else
  assert_true(half > 0);
#endif
  collect(t, &placed);
  assert_same_bits(&p, &usual, 0, p.batch);
  problem_free(&usual);
  problem_free(&p);
}

/* A tiny member alone takes a short cut to its unrolled kernel. A wrapper compares a tolerance on the
   host. */
TEST_BATCHED_VARIANTS(the_callers_floating_point_mode) {
  const int tolerance = index_with_purpose(t->variant, PURPOSE_TOLERANCE);
  for (int64_t rows = 5; rows >= 3; rows -= 2) {
    problem sample = sample_of(t, (recipe){11, rows, 3, 0, 1});
    spoil_members(&sample);
    overwrite_member(&sample, 6, dtype_precision(t->variant->dtype) > 1e-10 ? 0x1p-140 : 0x1p-1060);
    if (tolerance >= 0 && t->path->on_device && !t->variant->hybrid)
      sample.arguments[tolerance].number[0] = NAN;
    check_in_hostile_mode(t, &sample, 0, sample.batch);
    const bool may_unroll = rows == 3 && !t->path->on_device && !t->variant->index_dtype;
    for (int64_t member = 0; may_unroll && member <= 6; member++)
      check_in_hostile_mode(t, &sample, member, 1);
    problem_free(&sample);
  }
}
