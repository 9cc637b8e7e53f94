/* What the builder, the compiler and a call refuse. */
#include "tests/fusion/tensor.h"

#define assert_invalid(call, words) assert_refused(call, KILN_INVALID_ARGUMENT, words)

TEST(fused_builder_refuses_bad_parameters) {
  const kiln_layout square = kiln_rowmajor(2, 4, 4);
  kiln_graph *graph;
  assert_invalid(kiln_graph_create(NULL), "NULL");
  assert_ok(kiln_graph_create(&graph));
  assert_ok(kiln_graph_tensor(graph, "x", KILN_F32, square, NULL));
  static const char *const names[] = {"",
                                      "1x",
                                      "a b",
                                      "a;",
                                      "a\n",
                                      "\xC3\xA9",
                                      "a_name_of_sixty_four_characters_which_is_one_more_than_it_may_be"};
  for (int i = 0; i < COUNT(names); i++)
    assert_invalid(kiln_graph_tensor(graph, names[i], KILN_F32, square, NULL),
                   "letters, digits and underscores");
  assert_invalid(kiln_graph_tensor(NULL, "y", KILN_F32, square, NULL), "graph is NULL");
  assert_invalid(kiln_graph_tensor(graph, NULL, KILN_F32, square, NULL), "name is NULL");
  assert_invalid(kiln_graph_scalar(graph, "x", KILN_F32, NULL), "named x already");
  for (int dtype = -1; dtype <= KILN_BF16 + 1; dtype++) {
    const bool suits_scalar = dtype == KILN_I32 || dtype == KILN_F32 || dtype == KILN_F64;
    if (!suits_scalar)
      assert_invalid(kiln_graph_scalar(graph, "s", (kiln_dtype)dtype, NULL), "i32, f32 or f64");
    if (dtype < KILN_F32 || dtype == KILN_I64 || dtype > KILN_BF16)
      assert_invalid(kiln_graph_tensor(graph, "y", (kiln_dtype)dtype, square, NULL), "y has dtype");
  }
  assert_invalid(kiln_graph_tensor(graph, "y", KILN_F32, kiln_rowmajor(2, -4, 4), NULL), "-4");
  assert_invalid(kiln_graph_tensor(graph, "y", KILN_F32,
                                   (kiln_layout){1, 1, 1, 0, 0, 0, .offsets = &square.batch}, NULL),
                 "offsets");
  assert_int_not_equal(
      kiln_graph_tensor(graph, "y", KILN_F32, (kiln_layout){1, 4, 4, 0, INT64_MAX, 1, .offsets = NULL}, NULL),
      KILN_OK);
  kiln_graph_parameter parameter;
  assert_invalid(kiln_graph_parameter_at(graph, 1, &parameter), "index is 1");
  assert_int_equal(kiln_graph_parameter_count(graph), 1);
  kiln_graph_destroy(graph);
}

TEST(fused_builder_refuses_bad_nodes) {
  kiln_graph *graph;
  kiln_node x, repeating, made = -7, negated;
  assert_ok(kiln_graph_create(&graph));
  assert_ok(kiln_graph_tensor(graph, "x", KILN_F32, kiln_rowmajor(2, 4, 4), &x));
  assert_ok(kiln_graph_tensor(graph, "repeating", KILN_F32, (kiln_layout){2, 4, 4, 0, 4, 1, .offsets = NULL},
                              &repeating));
  assert_ok(kiln_graph_apply(graph, KILN_FN_NEGATE, &x, 1, &negated));
  assert_invalid(kiln_graph_apply(graph, KILN_FN_ADD, &x, 1, &made), "add takes 2 operands");
  assert_invalid(kiln_graph_apply(graph, KILN_FN_LSTSQ + 1, &x, 1, &made), "no KILN_FN_ value");
  assert_invalid(kiln_graph_apply(graph, KILN_FN_ABS, NULL, 1, &made), "operands is NULL");
  assert_invalid(kiln_graph_apply(graph, KILN_FN_ABS, &made, 1, &made), "node -7 is not in this graph");
  assert_invalid(kiln_graph_convert(graph, KILN_F16, negated + 1, &made), "not in this graph");
  assert_invalid(kiln_graph_convert(graph, KILN_BF16 + 1, x, &made), "dtype is");
  assert_invalid(kiln_graph_real(graph, 1, NULL), "node is NULL");
  assert_invalid(kiln_graph_integer(graph, INT64_MAX, &made), "2^53");
  assert_invalid(kiln_graph_assign(graph, negated, x), "not a tensor");
  assert_invalid(kiln_graph_assign(graph, repeating, x), "repeating");
  assert_invalid(kiln_graph_parse(graph, NULL), "text is NULL");
  assert_int_equal(made, -7);
  kiln_graph_destroy(graph);
}

static void make_squares(tensor *tensors) {
  tensors[0] = make_tensor("x", KILN_F32, (extents){2, 4, 4}, BY_ROWS);
  tensors[1] = make_scalar("s", KILN_F32, 2);
  tensors[2] = make_tensor("out", KILN_F32, (extents){2, 4, 4}, BY_ROWS);
}

TEST_ON_PATHS(fused_graphs_must_be_whole) {
  static const char *const refusals[][2] = {{NULL, "assigns no tensor"},
                                            {"out = x", "s is not assigned, and no output depends on it"}};
  tensor tensors[3];
  make_squares(tensors);
  for (int i = 0; i < COUNT(refusals); i++) {
    kiln_graph *graph = declare_tensors(tensors, COUNT(tensors));
    kiln_fusion *fusion = NULL;
    char *source = NULL;
    if (refusals[i][0])
      assert_ok(kiln_graph_parse(graph, refusals[i][0]));
    assert_invalid(kiln_fusion_compile(t->queue, graph, &fusion), refusals[i][1]);
    assert_invalid(kiln_graph_source(graph, "sm_80", &source), refusals[i][1]);
    assert_true(!fusion && !source);
    kiln_graph_destroy(graph);
  }
  free_tensors(tensors, COUNT(tensors));
}

TEST_ON_PATHS(fused_calls_refuse_bad_arguments) {
  skip_vendor_path(t);
  tensor tensors[3];
  make_squares(tensors);
  kiln_fusion *fusion = compile_text(t, "x * s", tensors, COUNT(tensors));
  float unwritten[33] = {0};
  float *x = lend(t, tensors[0].memory, tensors[0].bytes, false), *out = OUTPUT(unwritten);
  void *s = tensors[1].memory;
  assert_invalid(kiln_fusion_run(NULL, fusion, (void *[]){x, s, out}, 3), "q is NULL");
  assert_invalid(kiln_fusion_run(t->queue, NULL, (void *[]){x, s, out}, 3), "fusion is NULL");
  assert_invalid(kiln_fusion_run(t->queue, fusion, NULL, 3), "arguments is NULL");
  assert_invalid(kiln_fusion_run(t->queue, fusion, (void *[]){x, s, out}, 2), "count is 2");
  assert_invalid(kiln_fusion_run(t->queue, fusion, (void *[]){NULL, s, out}, 3), "x is NULL");
  assert_invalid(kiln_fusion_run(t->queue, fusion, (void *[]){x, NULL, out}, 3), "s is NULL");
  assert_invalid(kiln_fusion_run(t->queue, fusion, (void *[]){x, s, (char *)out + 1}, 3), "align");
  assert_invalid(kiln_fusion_run(t->queue, fusion, (void *[]){out, s, out}, 3), "overlap");
  if (t->path->on_device) {
    kiln_queue *host;
    assert_ok(kiln_queue_host(&host, 1));
    assert_invalid(kiln_fusion_run(host, fusion, (void *[]){x, s, out}, 3), "compiled for a device");
    kiln_queue_destroy(host);
    assert_invalid(kiln_fusion_run(t->queue, fusion, (void *[]){tensors[0].memory, s, out}, 3), "host");
  }
  take_back(t);
  for (int i = 0; i < COUNT(unwritten); i++)
    assert_true(unwritten[i] == 0);
  kiln_fusion_destroy(fusion);
  free_tensors(tensors, COUNT(tensors));
}
