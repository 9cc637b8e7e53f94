/* Turns a formula's nodes into steps, and gives each matrix a place that no live one has. */
#include "runtime/fusion/formula.h"

#include "runtime/error.h"
#include "runtime/fusion/functions.h"

#include <stdlib.h>

enum {
  MOST_STEPS_FOR_NODE = 8,
  MOST_BLOCKS = 4 * KILN_GRAPH_MAX_NODES,
  PADDED_FROM = 8, /* rows. Columns are then an odd number apart, for a cache's sets and a device's banks */
  TO_THE_END = KILN_GRAPH_MAX_NODES
};

typedef struct {
  int start, end;
  kiln_node last_use;
} room_block;

typedef struct {
  const kiln_plan *plan;
  const graph_node *nodes;
  formula *made;
  kiln_node now;
  kiln_node last_uses[KILN_GRAPH_MAX_NODES]; /* of each value, and of all its views */
  formula_view views[KILN_GRAPH_MAX_NODES];
  bool has_view[KILN_GRAPH_MAX_NODES];
  room_block blocks[MOST_BLOCKS]; /* in order */
  int block_count;
  formula_view failure;
  bool notes_failure;
  int solver_number; /* counts unused steps too, as a reader would */
} planner;

/* ---- Views ---- */

static formula_view transposed(formula_view a) {
  return (formula_view){a.start, a.cols, a.rows, a.col_step, a.row_step, a.is_common};
}

static formula_view block_of(formula_view a, int row, int col, int rows, int cols) {
  return (formula_view){
      a.start + row * a.row_step + col * a.col_step, rows, cols, a.row_step, a.col_step, a.is_common};
}

static formula_view diagonal_of(formula_view a) {
  return (formula_view){a.start, 1, a.cols, 0, a.row_step + a.col_step, a.is_common};
}

static formula_view as_row(formula_view vector) { return vector.rows == 1 ? vector : transposed(vector); }

static formula_view stretched(formula_view a, formula_view like) {
  return (formula_view){
      a.start, like.rows, like.cols, a.rows == 1 ? 0 : a.row_step, a.cols == 1 ? 0 : a.col_step, a.is_common};
}

/* Whether a node is its operand's elements, as they lie. */
static bool is_view(const planner *p, const graph_node *node) {
  if (node->operand_count == 0)
    return false;
  const graph_node *from = &p->nodes[node->operands[0]];
  if (node->kind == NODE_CONVERT)
    return node->dtype != KILN_BOOL && node->dtype != from->dtype &&
           !(real_type_of(from->dtype) == KILN_F64 && real_type_of(node->dtype) == KILN_F32);
  if (node->function == KILN_FN_CONJ || node->function == KILN_FN_REAL)
    return !is_complex(from->dtype);
  return node->kind == NODE_SLICE || node->kind == NODE_RESULT || node->function == KILN_FN_TRANSPOSE ||
         (node->function == KILN_FN_DIAG && from->shape.rows == from->shape.cols);
}

/* ---- Places ---- */

static void find_last_uses(planner *p) {
  const kiln_graph *graph = &p->plan->graph;
  for (int i = 0; i < graph->parameter_count; i++)
    if (graph->parameters[i].assigned != NO_NODE)
      p->last_uses[graph->parameters[i].assigned] = TO_THE_END;
  for (kiln_node i = graph->node_count - 1; i >= 0; i--) {
    const graph_node *node = &p->nodes[i];
    if (!p->plan->stages[STAGE_FINISH].has[i])
      continue;
    p->last_uses[i] = (kiln_node)max(p->last_uses[i], i);
    p->notes_failure = p->notes_failure || node->function == KILN_FN_FAILURE;
    for (int j = 0; j < node->operand_count; j++) {
      kiln_node *last = &p->last_uses[node->operands[j]];
      *last = (kiln_node)max(*last, is_view(p, node) ? p->last_uses[i] : i);
    }
  }
}

static formula_view view_at(int start, int rows, int cols, bool is_common) {
  return (formula_view){start, rows, cols, 1, rows >= PADDED_FROM && cols > 1 ? rows | 1 : rows, is_common};
}

/* In the first gap that is wide enough. */
static formula_view take_room(planner *p, int rows, int cols, kiln_node last_use) {
  const int size = view_at(0, rows, cols, false).col_step * cols;
  int kept = 0;
  for (int i = 0; i < p->block_count; i++)
    if (p->blocks[i].last_use >= p->now)
      p->blocks[kept++] = p->blocks[i];
  int index = 0, start = 0;
  for (; index < kept && p->blocks[index].start < start + size; index++)
    start = p->blocks[index].end;
  for (int i = kept; i > index; i--)
    p->blocks[i] = p->blocks[i - 1];
  p->blocks[index] = (room_block){start, start + size, last_use};
  p->block_count = kept + 1;
  p->made->room = (int)max(p->made->room, start + size);
  return view_at(start, rows, cols, false);
}

static formula_view lasting(planner *p, int64_t rows, int64_t cols) {
  return take_room(p, (int)rows, (int)cols, p->last_uses[p->now]);
}
static formula_view passing(planner *p, int rows, int cols) { return take_room(p, rows, cols, p->now); }

/* ---- Steps ---- */

static formula_step *add_step(planner *p, step_kind kind, int view_count, const formula_view *views) {
  formula_step *step = &p->made->steps[p->made->step_count++];
  *step = (formula_step){.kind = kind, .view_count = view_count};
  for (int i = 0; i < view_count; i++)
    step->views[i] = views[i];
  p->made->work += (int64_t)views[0].rows * views[0].cols;
  return step;
}

static formula_view filled(planner *p, formula_view to, double number) {
  add_step(p, STEP_FILL, 1, &to)->number = number;
  return to;
}

static formula_view copied(planner *p, formula_view to, formula_view from) {
  add_step(p, STEP_COPY, 2, (formula_view[]){to, from});
  return to;
}

/* A parameter is loaded where it is first needed. */
static formula_view view_of(planner *p, kiln_node index) {
  const graph_node *node = &p->nodes[index];
  if (p->has_view[index])
    return p->views[index];
  const graph_parameter *parameter = &p->plan->graph.parameters[node->parameter];
  const int rows = (int)node->shape.rows, cols = (int)node->shape.cols;
  formula_view to = view_at(p->made->common_room, rows, cols, true);
  if (parameter->layout.batch_stride == 0 && !is_packed(&parameter->layout) && p->plan->batch > 1)
    p->made->common_room += to.col_step * cols;
  else
    to = take_room(p, rows, cols, p->last_uses[index]);
  add_step(p, STEP_LOAD, 1, &to)->parameter = node->parameter;
  p->has_view[index] = true;
  return p->views[index] = to;
}

static formula_view pointwise(planner *p, kiln_function function, const graph_node *node,
                              const formula_view *operands, int count) {
  formula_view views[MAX_VIEWS] = {lasting(p, node->shape.rows, node->shape.cols)};
  for (int i = 0; i < count; i++)
    views[1 + i] = stretched(operands[i], views[0]);
  formula_step *step = add_step(p, STEP_POINTWISE, 1 + count, views);
  step->function = function;
  step->is_on_complex = is_complex(p->nodes[node->operands[node->operand_count - 1]].dtype);
  return views[0];
}

static formula_view summed(planner *p, formula_view to, formula_view from) {
  add_step(p, STEP_ROW_SUMS, 2, (formula_view[]){to, from});
  return to;
}

/* Fills `views` from the second on, and `results`. Returns the step's kind, and its number of views. */
static step_kind arrange_solver(planner *p, const graph_node *node, const formula_view *operands,
                                formula_view *views, int *count, formula_view *results) {
  const formula_view a = operands[0];
  const int inner = (int)min(a.rows, a.cols);
  if (node->function == KILN_FN_LSTSQ) { /* the scratch of lstsq.op, and the rank */
    const formula_view b = operands[1];
    results[0] = views[1] = lasting(p, a.cols, b.cols);
    views[2] = a, views[3] = b;
    views[4] = passing(p, (a.rows + 3) * a.cols + ((int)max(a.rows, a.cols) + 1) * b.cols + 1, 1);
    *count = 5;
    p->made->indexes_by_data = true;
    return STEP_LSTSQ;
  }
  if (node->function == KILN_FN_DET) {
    results[0] = views[1] = lasting(p, 1, 1);
    views[2] = copied(p, passing(p, inner, inner), a);
    views[3] = passing(p, inner, 1);
    *count = 4;
    return STEP_DET;
  }
  if (node->operand_count == 2) {
    const bool is_triangular = node->function == KILN_FN_SOLVE_LOWER || node->function == KILN_FN_SOLVE_UPPER;
    results[0] = views[2] = copied(p, lasting(p, operands[1].rows, operands[1].cols), operands[1]);
    views[1] = is_triangular ? a : copied(p, passing(p, inner, inner), a);
    *count = 3;
    if (node->function != KILN_FN_SOLVE)
      return is_triangular ? STEP_TRSM : STEP_POSV;
    views[(*count)++] = passing(p, inner, 1);
    return STEP_GESV;
  }
  const formula_view whole = results[0] = views[1] = copied(p, lasting(p, a.rows, a.cols), a);
  *count = 4;
  switch (node->function) {
  case KILN_FN_INV:
    views[2] = passing(p, inner, inner);
    views[3] = passing(p, inner, 1);
    return STEP_INVERSE;
  case KILN_FN_EIGH: /* the work of syevd.op, and the values as reals */
    results[0] = views[2] = lasting(p, 1, inner);
    results[1] = whole;
    views[3] = passing(p, inner * (inner > 32 ? 11 : 5), 1);
    return STEP_EIGH;
  case KILN_FN_QR:
    results[0] = block_of(whole, 0, 0, a.rows, inner);
    results[1] = views[2] = lasting(p, inner, a.cols);
    views[3] = passing(p, inner, 1);
    return STEP_QR;
  case KILN_FN_SVD: /* likewise */
    results[0] = views[1] = a.rows >= a.cols ? whole : lasting(p, inner, inner);
    results[1] = views[2] = lasting(p, 1, inner);
    results[2] = views[3] = a.rows >= a.cols ? lasting(p, inner, inner) : whole;
    views[(*count)++] = passing(p, inner * (inner > 32 ? 20 : 8), 1);
    return STEP_SVD;
  default:
    *count = 2;
    return STEP_CHOLESKY;
  }
}

/* Several results are the nodes that follow. */
static formula_view solved(planner *p, const graph_node *node, const formula_view *operands) {
  formula_view views[MAX_VIEWS], results[MAX_RESULTS];
  int count;
  const step_kind kind = arrange_solver(p, node, operands, views, &count, results);
  const formula_view status = views[0] = passing(p, 1, 1), a = operands[0];
  add_step(p, kind, count, views)->function = node->function;
  const bool iterates = kind == STEP_EIGH || kind == STEP_SVD;
  p->made->iterates = p->made->iterates || iterates;
  p->made->solver_count++;
  p->made->work += (iterates ? 10 * a.cols + 100 : a.cols + node->shape.cols) * a.rows * a.cols;
  const int result_count = result_count_of(node->function);
  for (int i = 0; i < result_count; i++) {
    if (kind != STEP_QR && kind != STEP_DET)
      add_step(p, STEP_SPOIL, 2, (formula_view[]){results[i], status});
    if (result_count > 1)
      p->views[p->now + 1 + i] = results[i];
  }
  if (p->notes_failure)
    add_step(p, STEP_NOTE, 2, (formula_view[]){p->failure, status})->number = p->solver_number;
  return results[0];
}

static formula_view arranged(const planner *p, const graph_node *node, formula_view a) {
  if (node->kind == NODE_RESULT)
    return p->views[p->now];
  if (node->kind == NODE_SLICE)
    return block_of(a, node->first_row, node->first_col, (int)node->shape.rows, (int)node->shape.cols);
  return node->function == KILN_FN_TRANSPOSE ? transposed(a)
         : node->function == KILN_FN_DIAG    ? diagonal_of(a)
                                             : a;
}

static formula_view converted(planner *p, const graph_node *node, formula_view a) {
  if (node->dtype == KILN_BOOL)
    return pointwise(p, KILN_FN_NOT_EQUAL, node, (formula_view[]){a, filled(p, passing(p, 1, 1), 0)}, 2);
  const formula_view to = lasting(p, a.rows, a.cols);
  add_step(p, STEP_ROUND, 2, (formula_view[]){to, a});
  return to;
}

/* Of a word that is neither a view nor a solver. */
static formula_view computed(planner *p, const graph_node *node, const formula_view *operands) {
  const graph_node *last = &p->nodes[node->operands[max(node->operand_count - 1, 0)]];
  const formula_view a = operands[0];
  formula_view to;
  switch (node->function) {
  case KILN_FN_MATMUL:
  case KILN_FN_FLUSHING_MATMUL:
    to = lasting(p, node->shape.rows, node->shape.cols);
    add_step(p, STEP_PRODUCT, 3, (formula_view[]){to, a, operands[1]});
    p->made->work += (int64_t)to.rows * to.cols * a.cols;
    return to;
  case KILN_FN_EYE:
  case KILN_FN_DIAG:
    to = filled(p, lasting(p, node->shape.rows, node->shape.cols), 0);
    node->function == KILN_FN_EYE ? filled(p, diagonal_of(to), 1) : copied(p, diagonal_of(to), as_row(a));
    return to;
  case KILN_FN_TRACE:
    return summed(p, lasting(p, 1, 1), diagonal_of(a));
  case KILN_FN_ROW_SUMS:
    return summed(p, lasting(p, a.rows, 1), a);
  case KILN_FN_COL_SUMS:
    return transposed(summed(p, lasting(p, a.cols, 1), transposed(a)));
  case KILN_FN_SUM:
    to = summed(p, passing(p, a.rows, 1), a);
    return summed(p, lasting(p, 1, 1), transposed(to));
  case KILN_FN_FAILURE:
    return copied(p, lasting(p, 1, 1), p->failure);
  default:
    if (node->function == KILN_FN_POW && last->kind == NODE_CONSTANT && last->as_written == 2)
      return pointwise(p, KILN_FN_MULTIPLY, node, (formula_view[]){a, a}, 2);
    return pointwise(p, node->function, node, operands, node->operand_count);
  }
}

static formula_view add_node(planner *p, const graph_node *node) {
  formula_view operands[MAX_OPERANDS] = {{0}};
  for (int i = 0; i < node->operand_count; i++)
    operands[i] = view_of(p, node->operands[i]);
  if (node->kind == NODE_CONSTANT)
    return filled(p, lasting(p, 1, 1), node->as_written);
  if (is_view(p, node))
    return arranged(p, node, operands[0]);
  if (node->kind == NODE_CONVERT)
    return converted(p, node, operands[0]);
  return kiln_is_solver_step(node) ? solved(p, node, operands) : computed(p, node, operands);
}

/* Every load comes before any store, as a tensor may be updated in place. */
static void add_stores(planner *p) {
  const kiln_graph *graph = &p->plan->graph;
  p->now = TO_THE_END;
  for (int i = 0; i < graph->parameter_count; i++)
    if (graph->parameters[i].assigned != NO_NODE)
      view_of(p, graph->parameters[i].assigned);
  for (int i = 0; i < graph->parameter_count; i++) {
    const graph_parameter *output = &graph->parameters[i];
    if (output->assigned == NO_NODE)
      continue;
    const formula_view like = {.rows = (int)output->layout.rows, .cols = (int)output->layout.cols};
    const formula_view from = stretched(p->views[output->assigned], like);
    add_step(p, STEP_STORE, 1, &from)->parameter = i;
  }
}

static void measure(const kiln_plan *plan, formula *made) {
  bool is_wide = false, has_complex = false;
  for (kiln_node i = 0; i < plan->graph.node_count; i++) {
    const graph_node *node = &plan->graph.nodes[i];
    if (!plan->stages[STAGE_FINISH].has[i] && node->kind != NODE_PARAMETER)
      continue;
    is_wide = is_wide || real_type_of(node->dtype) == KILN_F64;
    has_complex = has_complex || is_complex(node->dtype);
    made->order = (int)max(made->order, max(node->shape.rows, node->shape.cols));
  }
  made->dtype = is_wide ? KILN_F64 : KILN_F32;
  made->dtype = has_complex ? complex_type_of(made->dtype) : made->dtype;
}

kiln_status kiln_make_formula(const char *caller, const kiln_plan *plan, formula **made) {
  const size_t most_steps = (size_t)plan->graph.node_count * MOST_STEPS_FOR_NODE;
  planner *p = calloc(1, sizeof *p);
  formula *steps = calloc(1, sizeof *steps + most_steps * sizeof *steps->steps);
  if (!p || !steps) {
    free(p);
    free(steps);
    return FAIL(KILN_OUT_OF_MEMORY, caller, "no memory for a formula's steps");
  }
  p->plan = plan;
  p->nodes = plan->graph.nodes;
  p->made = steps;
  measure(plan, steps);
  find_last_uses(p);
  if (p->notes_failure)
    p->failure = filled(p, take_room(p, 1, 1, TO_THE_END), 0);
  for (; p->now < plan->graph.node_count; p->now++) {
    const graph_node *node = &p->nodes[p->now];
    p->solver_number += kiln_is_solver_step(node);
    if (!plan->stages[STAGE_FINISH].has[p->now] || node->kind == NODE_PARAMETER)
      continue;
    const formula_view view = add_node(p, node);
    p->views[p->now] = view;
    p->has_view[p->now] = true;
  }
  add_stores(p);
  free(p);
  *made = steps;
  return KILN_OK;
}
