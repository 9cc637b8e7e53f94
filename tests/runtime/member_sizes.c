/* Sizes for each member, on worked examples: limits, refusals, threads, groups, and a subset. */
#include "tests/support/arrange.h"

static const kiln_registration *need_solver(void) {
  need_variant("dgesv");
  return kiln_find("dgesv");
}

static kiln_layout blocks_of(int64_t batch, int64_t bound, const int64_t *offsets, const int32_t *orders) {
  return (kiln_layout){
      batch, bound, bound, 0, 1, KILN_TIGHT, offsets, .member_rows = orders, .member_cols = orders};
}

static kiln_layout pieces_of(int64_t batch, int64_t bound, const int64_t *offsets, const int32_t *orders) {
  return (kiln_layout){batch, bound, 1, 0, 1, KILN_TIGHT, offsets, .member_rows = orders};
}

static kiln_status solve(kiln_queue *q, double *a, kiln_layout la, int32_t *ipiv, double *b, kiln_layout lb,
                         int32_t *info) {
  return kiln_apply(q, need_solver(), (kiln_argument[]){{a, {la}}, {ipiv, {{0}}}, {b, {lb}}, {info, {{0}}}});
}

static const int64_t block_starts[] = {0, 1, 5}, piece_starts[] = {0, 1, 3};

TEST_ON_PATHS(tight_blocks_are_solved_and_a_skipped_one_is_left) {
  need_solver();
  double a[] = {2, 0, 4, 8, 0, 7}, b[] = {6, 16, 4, 9};
  int32_t ipiv[] = {-5, -5, -5, -5, -5, -5}, info[] = {-5, -5, -5};
  const int32_t orders[] = {1, 2, KILN_SKIP}, *lent = INPUT(orders);
  assert_ok(solve(t->queue, OUTPUT(a), blocks_of(3, 2, INPUT(block_starts), lent), OUTPUT(ipiv), OUTPUT(b),
                  pieces_of(3, 2, INPUT(piece_starts), lent), OUTPUT(info)));
  take_back(t);
  assert_memory_equal(b, ((double[]){3, 1, 2, 9}), sizeof b);
  assert_memory_equal(ipiv, ((int32_t[]){1, -5, 2, 2, -5, -5}), sizeof ipiv);
  assert_memory_equal(info, ((int32_t[]){0, 0, -5}), sizeof info);
  assert_true(a[5] == 7);
}

TEST_ON_PATHS(sizes_that_disagree_are_refused_or_flagged) {
  need_solver();
  double a[] = {2, 0, 4, 8, 0, 7}, b[] = {6, 16, 4, 9};
  int32_t ipiv[6], info[] = {-5, -5, -5};
  const int32_t orders[] = {1, 2, 1}, lengths[] = {1, 1, 1};
  const kiln_status status =
      solve(t->queue, OUTPUT(a), blocks_of(3, 2, INPUT(block_starts), INPUT(orders)), OUTPUT(ipiv), OUTPUT(b),
            pieces_of(3, 2, INPUT(piece_starts), INPUT(lengths)), OUTPUT(info));
  take_back(t);
  if (t->path->on_device) {
    assert_ok(status);
    assert_memory_equal(info, ((int32_t[]){0, -1, 0}), sizeof info);
    assert_true(b[0] == 3 && isnan(b[1]) && b[2] == 4 && isnan(a[4]));
  } else {
    assert_refused(status, KILN_INVALID_ARGUMENT,
                   "for member 1, b is 1 x 1, but must be n x nrhs, which is 2 x 1");
    assert_true(b[0] == 6 && info[0] == -5);
  }
}

TEST_ON_PATHS(a_device_refuses_bounds_beyond_its_own_kernels) {
  need_solver();
  double a[] = {2}, b[] = {6};
  int32_t ipiv[300], info[1];
  const int32_t orders[] = {1}, *lent = INPUT(orders);
  const int64_t *starts = INPUT(block_starts);
  const kiln_status status = solve(t->queue, OUTPUT(a), blocks_of(1, 300, starts, lent), OUTPUT(ipiv),
                                   OUTPUT(b), pieces_of(1, 300, starts, lent), OUTPUT(info));
  take_back(t);
  if (t->path->on_device)
    assert_refused(status, KILN_UNSUPPORTED, "limits of Kiln's own kernels");
  else
    assert_ok(status);
  assert_true(b[0] == (t->path->on_device ? 6 : 3));
}

TEST(misused_sizes_are_refused) {
  const kiln_registration *solver = need_solver();
  kiln_queue *q;
  assert_ok(kiln_queue_host(&q, 1));
  double a[16] = {0}, b[16] = {0};
  int32_t ipiv[6], info[3];
  const int32_t orders[] = {2, 2, 1};
  const kiln_layout la = blocks_of(3, 2, (int64_t[]){0, 4, 8}, orders),
                    lb = pieces_of(3, 2, (int64_t[]){0, 2, 4}, orders);
  assert_refused(solve(q, a, blocks_of(3, 2, block_starts, orders), ipiv, b, lb, info), KILN_INVALID_ARGUMENT,
                 "members 0 and 1 of a share");
  assert_refused(solve(q, a, la, ipiv, a, lb, info), KILN_INVALID_ARGUMENT,
                 "for member 0, a and b are both at");
  assert_refused(solve(q, a, la, ipiv, b, pieces_of(3, 2, lb.offsets, (int32_t[]){2, 2, -1}), info),
                 KILN_INVALID_ARGUMENT, "member 2 of b is -1 x 1");
  assert_refused(solve(q, a, blocks_of(3, 2, NULL, orders), ipiv, b, lb, info), KILN_INVALID_ARGUMENT,
                 "KILN_TIGHT needs offsets");
  size_t length;
  kiln_layout sized = kiln_colmajor(3, 2, 2);
  sized.member_rows = orders;
  assert_refused(
      kiln_describe(NULL, &length, solver,
                    (kiln_argument[]){{NULL, {sized}}, {0}, {NULL, {kiln_colmajor(3, 2, 1)}}, {0}}),
      KILN_INVALID_ARGUMENT, "member_rows or member_cols, which a descriptor");
  kiln_layout shared = sized;
  shared.batch_stride = 0;
  if (kiln_find("dlacpy"))
    assert_refused(kiln_apply(q, kiln_find("dlacpy"), (kiln_argument[]){{a, {shared}}, {b, {sized}}}),
                   KILN_INVALID_ARGUMENT, "a shared matrix takes no");
  kiln_queue_destroy(q);
}

/* Member i is (i + 1) times an identity, so every unknown is 1. The last is beyond the lanes. */
TEST(many_windows_of_sizes_are_shared_among_threads) {
  enum { BATCH = 30011, LARGEST = 140 };
  need_solver();
  int32_t *orders = allocate(BATCH, sizeof *orders), *info = allocate(BATCH, sizeof *info),
          *ipiv = allocate((size_t)BATCH * LARGEST, sizeof *ipiv);
  int64_t *starts = allocate(BATCH + 1, sizeof *starts), *rows = allocate(BATCH + 1, sizeof *rows);
  generator source = {1, false};
  for (int64_t i = 0; i < BATCH; i++) {
    orders[i] = i < BATCH - 1 ? (int32_t)random_below(&source, 7) : LARGEST;
    starts[i + 1] = starts[i] + (int64_t)orders[i] * orders[i], rows[i + 1] = rows[i] + orders[i];
    info[i] = -5;
  }
  double *a = allocate((size_t)starts[BATCH], sizeof *a), *b = allocate((size_t)rows[BATCH], sizeof *b);
  for (int64_t i = 0; i < BATCH; i++)
    for (int64_t k = 0; k < orders[i]; k++)
      a[starts[i] + k * (orders[i] + 1)] = b[rows[i] + k] = (double)(i + 1);
  kiln_queue *q;
  assert_ok(kiln_queue_host(&q, 3));
  assert_ok(solve(q, a, blocks_of(BATCH, LARGEST, starts, orders), ipiv, b,
                  pieces_of(BATCH, LARGEST, rows, orders), info));
  for (int64_t i = 0; i < rows[BATCH]; i++)
    assert_true(fabs(b[i] - 1) < 1e-15);
  for (int64_t i = 0; i < BATCH; i++)
    assert_int_equal(info[i], 0);
  kiln_queue_destroy(q);
  free(orders), free(info), free(ipiv), free(starts), free(rows), free(a), free(b);
}

/* The sizes are written by an earlier step, which touches nothing else of the call's. */
TEST_ON_PATHS(a_group_takes_sizes_as_inputs) {
  need_solver();
  double a[] = {2, 4}, b[] = {6, 8};
  int32_t ipiv[2], info[2], orders[] = {1, 1};
  const int32_t later[] = {KILN_SKIP, 1};
  kiln_layout each = kiln_colmajor(2, 1, 1);
  int32_t *lent = OUTPUT(orders);
  each.member_rows = lent;
  const int32_t *from = INPUT(later);
  double *lent_a = OUTPUT(a), *lent_b = OUTPUT(b);
  int32_t *lent_ipiv = OUTPUT(ipiv), *lent_info = OUTPUT(info);
  kiln_group *group;
  assert_ok(kiln_group_begin(t->queue, "subset"));
  assert_ok(kiln_copy(t->queue, lent, from, sizeof later));
  assert_ok(solve(t->queue, lent_a, each, lent_ipiv, lent_b, each, lent_info));
  assert_ok(kiln_group_end(t->queue, &group));
  assert_ok(kiln_group_launch(t->queue, group));
  take_back(t);
  kiln_group_destroy(group);
  assert_true(b[0] == 6 && b[1] == 2);
}
