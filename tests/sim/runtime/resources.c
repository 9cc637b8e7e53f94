/* What only the simulator can see of Kiln's device runtime: what it creates, keeps and leaves queued. */
#include "runtime/route.h"
#include "runtime/work.h"
#include "tests/device/gpu.h"
#include "tests/sim/sim.h"
#include "tests/support/paths.h"

static long kept_between_calls(long (*count)(sim_kind)) {
  return count(SIM_BLAS_HANDLE) + count(SIM_SOLVER_HANDLE) + count(SIM_SPARSE_HANDLE) +
         count(SIM_SPARSE_SOLVER_HANDLE) + count(SIM_MODULE);
}

TEST_ALL_VARIANTS(handles_and_kernels_are_kept_until_a_shutdown) {
  kiln_shutdown();
  GPU(Stream_t) stream;
  const context first = open_stream_context(t, &stream);
  check_route_samples(&first);
  const long created = kept_between_calls(sim_created_count);
  check_route_samples(&first);
  close_stream_context(&first, stream);
  /* A trip through the host needs no kernel for vectors. */
  assert_true(kept_between_calls(sim_live_count) > 0 || is_sparse_solver(t->variant));
  check_route_samples(t);
  assert_int_equal(kept_between_calls(sim_created_count), created);
  kiln_shutdown();
  assert_int_equal(kept_between_calls(sim_live_count), 0);
}

/* The exception that docs/gpus.md makes for hipSPARSE. */
static bool may_wait(const context *t) {
  return SPARSE_PRODUCTS_MAY_WAIT && t->path->by_library && t->variant->index_dtype;
}

static bool ends_on_the_host(const kiln_registration *variant) {
  const kiln_route *route = routes_for((const kiln_variant *)variant, true);
  while (route[1].name)
    route++;
  return route->kind == ROUTE_HYBRID;
}

TEST_ALL_VARIANTS(a_warm_call_neither_allocates_nor_waits) {
  if (t->variant->hybrid || (t->path->by_library && ends_on_the_host(t->variant)))
    skip();
  kiln_shutdown();
  const long live = sim_live_count(SIM_MEMORY);
  const context own = context_on(t, 0, NULL);
  check_route_samples(&own);
  for (int i = 0; i < ROUTE_SAMPLE_COUNT; i++) {
    problem p = route_sample(t, i, 2);
    placement placed = place(&own, &p, ROW_MAJOR, false);
    assert_ok(kiln_sync(own.queue));
    const long allocations = sim_created_count(SIM_MEMORY);
    assert_ok(kiln_apply(own.queue, t->variant, placed.arguments));
    const long queued = sim_queued_count();
    assert_true(queued > 0);
    assert_ok(kiln_apply(own.queue, t->variant, placed.arguments));
    if (!may_wait(t))
      assert_int_equal(sim_queued_count(), 2 * queued);
    assert_int_equal(sim_created_count(SIM_MEMORY), allocations);
    collect(&own, &placed);
    problem_free(&p);
  }
  kiln_queue_destroy(own.queue);
  kiln_shutdown();
  assert_int_equal(sim_live_count(SIM_MEMORY), live);
}

/* The simulated routine needs one matrix, and a complex one may be staged in another. */
TEST_ON_PATHS(a_solvers_workspace_is_counted_in_its_own_unit) {
  enum { N = 6000 };
  static const char *const names[] = {"ssyevd", "dsyevd", "cheevd", "zheevd"};
  const kiln_argument arguments[5] = {
      {.integer = KILN_VECTORS}, {.integer = KILN_LOWER}, {.layout = kiln_colmajor(1, N, N)}};
  for (int i = 0; i < COUNT(names); i++) {
    const kiln_registration *variant = kiln_find(names[i]);
    char descriptor[KILN_DESCRIPTOR_MAX];
    size_t length = sizeof descriptor, bytes;
    if (!variant)
      continue;
    assert_ok(kiln_describe(descriptor, &length, variant, arguments));
    assert_ok(kiln_workspace(t->queue, descriptor, length, &bytes));
    const size_t matrix = (size_t)N * N * kiln_dtype_size(variant->dtype);
    assert_in_range(bytes, matrix, 2 * matrix + matrix / 100);
  }
}

static kiln_status touch_workspace(kiln_queue *q, __attribute__((unused)) const void *data, void *workspace) {
  return kiln_copy(q, workspace, (char *)workspace + 1, 1);
}

static void use_workspace(const context *t, long bytes) {
  const kiln_work work = {.name = "user", .run = touch_workspace, .workspace_bytes = (size_t)bytes};
  assert_ok(kiln_submit_work(t->queue, &work));
}

TEST_ON_PATHS(a_large_workspace_is_replaced_unless_a_graph_has_it) {
  enum { LARGE = 1 << 26 };
  if (t->path->by_library)
    skip();
  GPU(Stream_t) stream;
  const long before = sim_allocated_bytes();
  const context own = open_stream_context(t, &stream);
  use_workspace(&own, LARGE);
  use_workspace(&own, LARGE + 1);
  assert_int_equal(sim_allocated_bytes() - before, LARGE + 1);

  begin_capture(stream);
  use_workspace(&own, 2);
  GPU(GraphExec_t) graph = end_capture(stream);
  use_workspace(&own, LARGE + 2);
  assert_int_equal(sim_allocated_bytes() - before, 2 * LARGE + 3);
  assert_gpu(GPU(GraphLaunch)(graph, stream));
  assert_ok(kiln_sync(own.queue));
  assert_gpu(GPU(GraphExecDestroy)(graph));
  close_stream_context(&own, stream);
}

TEST_ALL_VARIANTS(a_hybrid_call_has_finished_when_it_returns) {
  if (!t->variant->hybrid)
    skip();
  check_route_samples(t);
  problem p = route_sample(t, 0, 2);
  placement placed = place(t, &p, ROW_MAJOR, false);
  const long allocations = sim_created_count(SIM_MEMORY);
  assert_ok(kiln_apply(t->queue, t->variant, placed.arguments));
  assert_int_equal(sim_queued_count(), 0);
  assert_int_equal(sim_created_count(SIM_MEMORY), allocations);
  collect(t, &placed);
  problem_free(&p);
}

TEST_ALL_VARIANTS(a_grid_that_is_cut_short_takes_every_member) {
  const int usual = sim_set_most_blocks(1);
  for (int is_large = 0; is_large < 2; is_large++) {
    problem p = sample_of(t, is_large ? (recipe){5, 33, 33, 0, 1}
                                      : (recipe){t->variant->hybrid ? 30 : 260, 3, 3, 0, 1});
    run_arranged(t, &p, ROW_MAJOR);
    assert_right(&p);
    problem_free(&p);
  }
  sim_set_most_blocks(usual);
}

TEST_ON_PATHS(destroying_a_queue_waits_for_its_work) {
  char *memory;
  assert_ok(kiln_malloc(t->queue, (void **)&memory, 2));
  const context own = context_on(t, 0, NULL);
  assert_ok(kiln_copy(own.queue, memory, memory + 1, 1));
  assert_int_equal(sim_queued_count(), 1);
  kiln_queue_destroy(own.queue);
  assert_int_equal(sim_queued_count(), 0);
  assert_ok(kiln_free(t->queue, memory));
}

#if defined(KILN_ROCM)
TEST_ALL_VARIANTS(the_same_bits_at_both_wave_widths) {
  static const int orders[] = {2, 5, 8, 9, 16, 17, 31, 32, 33, 63, 64, 65};
  for (int i = 0; i < COUNT(orders); i++) {
    problem results[2];
    for (int is_wide = 0; is_wide < 2; is_wide++) {
      results[is_wide] = sample_of(t, (recipe){orders[i] <= 17 ? 11 : 3, orders[i], orders[i], i, 1});
      const int usual_width = sim_set_warp_size(is_wide ? 64 : 32);
      const context own = context_on(t, 0, NULL);
      run_arranged(&own, &results[is_wide], i % 2 ? ROW_MAJOR : COLUMN_MAJOR);
      kiln_queue_destroy(own.queue);
      sim_set_warp_size(usual_width);
    }
    assert_right(&results[0]);
    assert_same_bits(&results[0], &results[1], 0, results[0].batch);
    problem_free(&results[0]);
    problem_free(&results[1]);
  }
}
#endif
