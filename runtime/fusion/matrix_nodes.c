/* Adding the steps that only formulas have: their types and shapes. */
#include "runtime/error.h"
#include "runtime/fusion/functions.h"
#include "runtime/fusion/graph.h"

static graph_shape shape_of(const kiln_graph *graph, const graph_node *step, int operand) {
  return graph->nodes[step->operands[operand]].shape;
}

static kiln_status check_order(const char *caller, const char *name, graph_shape shape) {
  if (max(shape.rows, shape.cols) > KILN_FORMULA_MAX_ORDER)
    return FAIL(KILN_UNSUPPORTED, caller,
                "%s has " SHAPE_FORMAT ", past a formula's limit of %d rows and columns", name,
                SHAPE_VALUES(shape), KILN_FORMULA_MAX_ORDER);
  return KILN_OK;
}

static kiln_status settle_type(const char *caller, kiln_graph *graph, graph_node *made) {
  kiln_dtype common = kiln_common_type(graph, made->operands, made->operand_count);
  if (!is_float(real_type_of(common)) && kiln_function_entry(made->function)->rule != ARRANGES)
    common = kiln_widest_real_type(graph);
  if (made->function == KILN_FN_COMPLEX && is_complex(common))
    return REFUSE(caller, "complex takes no complex operand");
  for (int i = 0; i < made->operand_count; i++)
    TRY(kiln_add_conversion(caller, graph, common, &made->operands[i]));
  made->dtype = made->function == KILN_FN_COMPLEX                                  ? complex_type_of(common)
                : made->function == KILN_FN_REAL || made->function == KILN_FN_IMAG ? real_type_of(common)
                                                                                   : common;
  return KILN_OK;
}

static bool needs_square(kiln_function function) {
  return function == KILN_FN_TRACE ||
         (kiln_function_entry(function)->rule == SOLVES && function != KILN_FN_QR &&
          function != KILN_FN_SVD && function != KILN_FN_LSTSQ);
}

static kiln_status shape_of_two(const char *caller, const kiln_graph *graph, graph_node *made) {
  const graph_shape a = shape_of(graph, made, 0), b = shape_of(graph, made, 1);
  const bool is_pointwise = made->function == KILN_FN_COMPLEX;
  made->shape = a;
  made->shape.cols = is_pointwise ? a.cols : b.cols;
  made->shape.rows = made->function == KILN_FN_LSTSQ ? a.cols : a.rows;
  if (broadcast(&made->shape.batch, b.batch) &&
      (is_pointwise ? broadcast(&made->shape.rows, b.rows) && broadcast(&made->shape.cols, b.cols)
                    : a.rows == b.rows))
    return KILN_OK;
  return REFUSE(caller, "%s cannot take " SHAPE_FORMAT " with " SHAPE_FORMAT,
                kiln_function_entry(made->function)->name, SHAPE_VALUES(a), SHAPE_VALUES(b));
}

static kiln_status settle_shape(const char *caller, const kiln_graph *graph, graph_node *made) {
  const kiln_function function = made->function;
  const char *name = kiln_function_entry(function)->name;
  const graph_shape a = shape_of(graph, made, 0);
  for (int i = 0; i < made->operand_count; i++)
    TRY(check_order(caller, name, shape_of(graph, made, i)));
  const bool is_vector = a.rows == 1 || a.cols == 1;
  if (a.rows != a.cols && (needs_square(function) || (function == KILN_FN_DIAG && !is_vector)))
    return REFUSE(caller, "%s takes a square matrix%s, not " SHAPE_FORMAT, name,
                  function == KILN_FN_DIAG ? ", a row or a column" : "", SHAPE_VALUES(a));
  if (made->operand_count == 2)
    return shape_of_two(caller, graph, made);
  made->shape = a;
  if (function == KILN_FN_TRANSPOSE)
    made->shape = (graph_shape){a.batch, a.cols, a.rows};
  if (function == KILN_FN_DIAG)
    made->shape =
        (graph_shape){a.batch, is_vector ? a.rows * a.cols : 1, is_vector ? a.rows * a.cols : a.cols};
  const bool is_number = function == KILN_FN_TRACE || function == KILN_FN_SUM || function == KILN_FN_DET;
  if (is_number || function == KILN_FN_COL_SUMS)
    made->shape.rows = 1;
  if (is_number || function == KILN_FN_ROW_SUMS)
    made->shape.cols = 1;
  return KILN_OK;
}

static kiln_status settle_eye(const char *caller, const kiln_graph *graph, graph_node *made) {
  const graph_node *order = &graph->nodes[made->operands[0]];
  if (order->kind != NODE_LITERAL || is_float(order->dtype) || order->value < 1)
    return REFUSE(caller, "eye takes a positive integer, written as a number");
  made->shape = (graph_shape){1, (int64_t)order->value, (int64_t)order->value};
  made->dtype = kiln_widest_real_type(graph);
  made->operand_count = 0;
  return check_order(caller, "eye", made->shape);
}

/* It has a number for each matrix of the batch. */
static void settle_failure(const kiln_graph *graph, graph_node *made) {
  made->dtype = KILN_I32;
  for (int i = 0; i < graph->parameter_count && made->shape.batch == 1; i++)
    made->shape.batch = graph->parameters[i].layout.batch;
}

/* Factors are thin, and values are a row. */
static graph_node result_of(const kiln_graph *graph, kiln_node step, int index) {
  const graph_node *made = &graph->nodes[step];
  const int64_t inner = min(made->shape.rows, made->shape.cols);
  const bool has_values = made->function != KILN_FN_QR && index == (made->function == KILN_FN_SVD);
  graph_node result = {.kind = NODE_RESULT,
                       .dtype = has_values ? real_type_of(made->dtype) : made->dtype,
                       .shape = made->shape,
                       .operand_count = 1,
                       .operands = {step},
                       .result = index};
  if (has_values)
    result.shape = (graph_shape){made->shape.batch, 1, inner};
  else if (index == 0)
    result.shape.cols = inner;
  else
    result.shape.rows = inner;
  return result;
}

kiln_status kiln_add_matrix_step(const char *caller, kiln_graph *graph, graph_node made, kiln_node *results) {
  if (made.function == KILN_FN_FAILURE) {
    settle_failure(graph, &made);
  } else if (made.function == KILN_FN_EYE) {
    TRY(settle_eye(caller, graph, &made));
  } else {
    TRY(settle_shape(caller, graph, &made));
    TRY(settle_type(caller, graph, &made));
  }
  TRY(kiln_add_node(caller, graph, made, results));
  const kiln_node step = results[0];
  const int count = result_count_of(made.function);
  for (int i = 0; count > 1 && i < count; i++)
    TRY(kiln_add_node(caller, graph, result_of(graph, step, i), &results[i]));
  become_formula(graph);
  return KILN_OK;
}

kiln_status kiln_graph_slice(kiln_graph *graph, kiln_node operand, int64_t first_row, int64_t end_row,
                             int64_t first_col, int64_t end_col, kiln_node *node) {
  const char *caller = "graph_slice";
  TRY(kiln_check_node(caller, graph, operand));
  const graph_node *whole = &graph->nodes[operand];
  if (whole->kind == NODE_LITERAL)
    return REFUSE(caller, "a number has no slices");
  TRY(check_order(caller, "a slice's matrix", whole->shape));
  if (first_row < 0 || first_row >= end_row || end_row > whole->shape.rows || first_col < 0 ||
      first_col >= end_col || end_col > whole->shape.cols)
    return REFUSE(caller,
                  "[%" PRId64 ":%" PRId64 ", %" PRId64 ":%" PRId64 "] is empty, or not within " SHAPE_FORMAT,
                  first_row, end_row, first_col, end_col, SHAPE_VALUES(whole->shape));
  const graph_node made = {.kind = NODE_SLICE,
                           .dtype = whole->dtype,
                           .shape = {whole->shape.batch, end_row - first_row, end_col - first_col},
                           .operand_count = 1,
                           .operands = {operand},
                           .first_row = (int)first_row,
                           .first_col = (int)first_col};
  TRY(kiln_add_node(caller, graph, made, node));
  become_formula(graph);
  return KILN_OK;
}
