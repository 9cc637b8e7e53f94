/* Runs a formula with no compiler: a step at a time over a piece of the batch, in double precision, by Kiln's
   own calls. The piece's members are interleaved. */
#include "runtime/error.h"
#include "runtime/fusion/formula.h"
#include "runtime/fusion/functions.h"
#include "runtime/fusion/fusion.h"
#include "runtime/fusion/numbers.h"
#include "runtime/host/float_mode.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE_BYTES = 256 << 10, LANES = 8, MOST_MEMBERS = 33 * LANES };

/* formula_variants.h is generated, and has those of the calls below that were built. */
#define VARIANT(name) extern const kiln_variant kiln_##name##_variant;
#include "formula_variants.h"
#undef VARIANT

static const kiln_registration *const variants[] = {
#define VARIANT(name) &kiln_##name##_variant.description,
#include "formula_variants.h"
#undef VARIANT
    NULL};

typedef struct {
  double re, im;
} number;

typedef struct {
  const kiln_call *call;
  const formula *steps;
  int reals; /* in an element */
  int64_t first, count, pitch;
  double *rooms;
  double *spare;   /* a matrix for each member, or its vectors */
  double *values;  /* a real vector for each */
  int32_t *pivots; /* likewise */
  int32_t *info;
} piece;

static double *element(const piece *p, formula_view view, int64_t member, int row, int col) {
  const int64_t place = (view.is_common ? p->steps->room : 0) + view.start + (int64_t)row * view.row_step +
                        (int64_t)col * view.col_step;
  return p->rooms + (place * p->pitch + member) * p->reals;
}

static number get(const piece *p, formula_view view, int64_t member, int row, int col) {
  const double *parts = element(p, view, member, row, col);
  return (number){parts[0], p->reals == 2 ? parts[1] : 0};
}

static void set(const piece *p, formula_view view, int64_t member, int row, int col, number x) {
  memcpy(element(p, view, member, row, col), &x, (size_t)p->reals * sizeof(double));
}

/* ---- Steps that go element by element ---- */

static number quotient(number a, number b) {
  const double size = fmax(fabs(b.re), fabs(b.im)), re = b.re / size, im = b.im / size,
               square = re * re + im * im;
  return (number){(a.re * re + a.im * im) / square / size, (a.im * re - a.re * im) / square / size};
}

static number pointwise(const formula_step *step, number a, number b, number c) {
  if (!step->is_on_complex && step->function != KILN_FN_COMPLEX)
    return (number){
        step->function == KILN_FN_IMAG ? 0 : kiln_computed(step->function, KILN_F64, a.re, b.re, c.re), 0};
  switch (step->function) {
  case KILN_FN_NEGATE:
    return (number){-a.re, -a.im};
  case KILN_FN_CONJ:
    return (number){a.re, -a.im};
  case KILN_FN_ABS:
    return (number){hypot(a.re, a.im), 0};
  case KILN_FN_REAL:
  case KILN_FN_IMAG:
    return (number){step->function == KILN_FN_REAL ? a.re : a.im, 0};
  case KILN_FN_COMPLEX:
    return (number){a.re, b.re};
  case KILN_FN_ADD:
    return (number){a.re + b.re, a.im + b.im};
  case KILN_FN_SUBTRACT:
    return (number){a.re - b.re, a.im - b.im};
  case KILN_FN_MULTIPLY:
    return (number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  case KILN_FN_DIVIDE:
    return quotient(a, b);
  case KILN_FN_SELECT:
    return a.re != 0 ? b : c;
  default:
    return (number){(a.re == b.re && a.im == b.im) == (step->function == KILN_FN_EQUAL), 0};
  }
}

static void move(const piece *p, const formula_step *step, int64_t member, int row, int col) {
  const graph_parameter *parameter = &fusion_of(p->call)->plan->graph.parameters[step->parameter];
  const kiln_argument *argument = &p->call->arguments[step->parameter];
  const kiln_layout *layout = &parameter->layout;
  const kiln_dtype type = real_type_of(parameter->dtype);
  const int reals = 1 + is_complex(parameter->dtype);
  const int64_t index =
      member_start(layout, p->first + member) + row * layout->row_stride + col * layout->col_stride;
  fused_slot scalar;
  memcpy(&scalar, &argument->integer, sizeof scalar);
  double *ours = element(p, step->views[0], member, row, col);
  for (int i = 0; i < p->reals; i++)
    if (step->kind == STEP_LOAD)
      ours[i] = i < reals ? kiln_load_number(parameter->is_scalar ? &scalar : argument->data, type,
                                             index * reals + i)
                          : 0;
    else if (i < reals)
      kiln_store_number(argument->data, type, index * reals + i, kiln_converted(ours[i], KILN_F64, type));
}

static number next_entry(const piece *p, const formula_step *step, int64_t member, int row, int col) {
  const formula_view *views = step->views;
  number operands[MAX_OPERANDS] = {{0, 0}};
  switch (step->kind) {
  case STEP_FILL:
    return (number){step->number, 0};
  case STEP_ROW_SUMS:
    for (int k = 0; k < views[1].cols; k++) {
      const number term = get(p, views[1], member, row, k);
      operands[0] = (number){operands[0].re + term.re, operands[0].im + term.im};
    }
    return operands[0];
  case STEP_SPOIL:
    return get(p, views[1], member, 0, 0).re != 0 ? (number){NAN, NAN} : get(p, views[0], member, row, col);
  case STEP_NOTE:
    operands[0] = get(p, views[0], member, 0, 0);
    return operands[0].re == 0 && get(p, views[1], member, 0, 0).re != 0 ? (number){step->number, 0}
                                                                         : operands[0];
  default:
    for (int i = 1; i < step->view_count; i++)
      operands[i - 1] = get(p, views[i], member, row, col);
    if (step->kind == STEP_ROUND)
      return (number){kiln_converted(operands[0].re, KILN_F64, KILN_F32),
                      kiln_converted(operands[0].im, KILN_F64, KILN_F32)};
    return step->kind == STEP_COPY ? operands[0] : pointwise(step, operands[0], operands[1], operands[2]);
  }
}

static void run_by_elements(const piece *p, const formula_step *step) {
  for (int col = 0; col < step->views[0].cols; col++)
    for (int row = 0; row < step->views[0].rows; row++)
      for (int64_t member = 0; member < p->count; member++)
        if (step->kind == STEP_LOAD || step->kind == STEP_STORE)
          move(p, step, member, row, col);
        else
          set(p, step->views[0], member, row, col, next_entry(p, step, member, row, col));
}

/* ---- Steps that are calls ---- */

static const kiln_registration *variant_for(const formula *steps, const char *operation) {
  for (const kiln_registration *const *each = variants; *each; each++)
    if (is_complex((*each)->dtype) == is_complex(steps->dtype) && strcmp((*each)->operation, operation) == 0)
      return *each;
  return NULL;
}

/* QR also calls orgqr. */
static const char *const operations[STEP_NOTE + 1] = {
    [STEP_PRODUCT] = "gemm",    [STEP_GESV] = "gesv",      [STEP_POSV] = "posv",  [STEP_TRSM] = "trsm",
    [STEP_INVERSE] = "inverse", [STEP_CHOLESKY] = "potrf", [STEP_EIGH] = "syevd", [STEP_QR] = "geqrf",
    [STEP_SVD] = "gesvd",       [STEP_DET] = "getrf",      [STEP_LSTSQ] = "lstsq"};

static kiln_argument matrix(const piece *p, formula_view view) {
  const kiln_layout layout = {
      p->count, view.rows, view.cols, 1, view.row_step * p->pitch, view.col_step * p->pitch, .offsets = NULL};
  return (kiln_argument){.data = element(p, view, 0, 0, 0), .layout = layout};
}

static kiln_argument vector(void *data) { return (kiln_argument){.data = data}; }
static kiln_argument flag(int64_t value) { return (kiln_argument){.integer = value}; }
static kiln_argument scalar(double value) { return (kiln_argument){.number = {value, 0}}; }

#define CALL(p, operation, ...)                                                                              \
  kiln_apply((p)->call->queue, variant_for((p)->steps, operation), (kiln_argument[]){__VA_ARGS__})

/* `to` gets the upper or the lower triangle of `from`, and zeros. */
static void take_triangle(const piece *p, formula_view to, formula_view from, bool is_upper) {
  for (int col = 0; col < to.cols; col++)
    for (int row = 0; row < to.rows; row++)
      for (int64_t member = 0; member < p->count; member++)
        set(p, to, member, row, col,
            (is_upper ? row <= col : row >= col) ? get(p, from, member, row, col) : (number){0, 0});
}

static void note_zeros_on_diagonal(const piece *p, formula_view a) {
  for (int64_t member = 0; member < p->count; member++)
    for (int k = 0; k < a.rows; k++)
      p->info[member] |= get(p, a, member, k, k).re == 0 && get(p, a, member, k, k).im == 0;
}

static kiln_status factor_qr(const piece *p, formula_view a, formula_view r) {
  TRY(CALL(p, "geqrf", matrix(p, a), vector(p->spare)));
  take_triangle(p, r, a, true);
  a.cols = r.rows;
  return CALL(p, "orgqr", matrix(p, a), flag(r.rows), vector(p->spare));
}

/* The call's matrix may not lie in its results. */
static kiln_status decompose(const piece *p, formula_view u, formula_view vt) {
  const formula_view a = u.rows >= vt.cols ? u : vt;
  const kiln_argument copy = {.data = p->spare, .layout = kiln_colmajor(p->count, a.rows, a.cols)};
  TRY(CALL(p, "lacpy", matrix(p, a), copy));
  return CALL(p, "gesvd", copy, vector(p->values), matrix(p, u), matrix(p, vt), vector(p->info));
}

/* The wider type keeps the partial products in range. A singular matrix is no failure. */
static kiln_status take_determinant(const piece *p, formula_view to, formula_view a) {
  TRY(CALL(p, "getrf", matrix(p, a), vector(p->pivots), vector(p->info)));
  for (int64_t member = 0; member < p->count; member++) {
    long double re = 1, im = 0;
    for (int k = 0; k < a.rows; k++) {
      const number pivot = get(p, a, member, k, k);
      const long double sign = p->pivots[member * a.rows + k] == k + 1 ? 1 : -1, earlier = re;
      re = sign * (re * pivot.re - im * pivot.im);
      im = sign * (im * pivot.re + earlier * pivot.im);
      if (!isfinite(pivot.re) || !isfinite(pivot.im)) /* as the compiled step has it */
        re = im = NAN;
    }
    set(p, to, member, 0, 0, (number){(double)re, (double)im});
    p->info[member] = 0;
  }
  return KILN_OK;
}

/* The rank is judged in the formula's own precision. */
static kiln_status fit(const piece *p, formula_view x, formula_view a, formula_view b) {
  const double precision = real_type_of(p->steps->dtype) == KILN_F32 ? FLT_EPSILON : DBL_EPSILON;
  return CALL(p, "lstsq", scalar(precision * (double)max(a.rows, a.cols)), matrix(p, a), matrix(p, b),
              matrix(p, x), vector(p->pivots), vector(p->info));
}

static kiln_status call_solver(const piece *p, const formula_step *step) {
  const char *name = operations[step->kind];
  const formula_view *views = step->views;
  const kiln_argument a = matrix(p, views[1]), info = vector(p->info), lower = flag(KILN_LOWER);
  switch (step->kind) {
  case STEP_GESV:
    return CALL(p, name, a, vector(p->pivots), matrix(p, views[2]), info);
  case STEP_POSV:
    return CALL(p, name, lower, a, matrix(p, views[2]), info);
  case STEP_TRSM:
    note_zeros_on_diagonal(p, views[1]);
    return CALL(p, name, flag(KILN_LEFT),
                flag(step->function == KILN_FN_SOLVE_LOWER ? KILN_LOWER : KILN_UPPER), flag(KILN_NOTRANS),
                flag(KILN_NONUNIT), scalar(1), a, matrix(p, views[2]));
  case STEP_INVERSE:
    return CALL(p, name, a, info);
  case STEP_CHOLESKY:
    take_triangle(p, views[1], views[1], false);
    return CALL(p, name, lower, a, info);
  case STEP_EIGH:
    return CALL(p, name, flag(KILN_VECTORS), lower, a, vector(p->values), info);
  case STEP_QR:
    return factor_qr(p, views[1], views[2]);
  case STEP_DET:
    return take_determinant(p, views[1], views[2]);
  case STEP_LSTSQ:
    return fit(p, views[1], views[2], views[3]);
  default:
    return decompose(p, views[1], views[3]);
  }
}

static kiln_status run_step(const piece *p, const formula_step *step) {
  const formula_view *views = step->views;
  if (!operations[step->kind]) {
    run_by_elements(p, step);
    return KILN_OK;
  }
  if (step->kind == STEP_PRODUCT)
    return CALL(p, "gemm", flag(KILN_NOTRANS), flag(KILN_NOTRANS), scalar(1), matrix(p, views[1]),
                matrix(p, views[2]), scalar(0), matrix(p, views[0]));
  memset(p->info, 0, (size_t)p->count * sizeof *p->info);
  TRY(call_solver(p, step));
  for (int64_t member = 0; member < p->count; member++) {
    set(p, views[0], member, 0, 0, (number){p->info[member], 0});
    for (int k = 0; (step->kind == STEP_EIGH || step->kind == STEP_SVD) && k < views[2].cols; k++)
      set(p, views[2], member, 0, k, (number){p->values[member * views[2].cols + k], 0});
  }
  return KILN_OK;
}

static kiln_status run_pieces(piece *p) {
  for (; p->first < p->call->batch; p->first += p->pitch) {
    p->count = min(p->pitch, p->call->batch - p->first);
    for (int i = 0; i < p->steps->step_count; i++)
      TRY(run_step(p, &p->steps->steps[i]));
  }
  return KILN_OK;
}

static kiln_status run_unfused(const kiln_call *call) {
  const formula *steps = fusion_of(call)->kernel;
  piece p = {.call = call, .steps = steps, .reals = 1 + is_complex(steps->dtype)};
  const int64_t rooms = (int64_t)(steps->room + steps->common_room) * p.reals,
                spare = (int64_t)steps->order * steps->order * p.reals;
  const int64_t doubles = rooms + spare + 2 * (int64_t)steps->order + 1;
  p.pitch = min(PIECE_BYTES / (rooms * (int64_t)sizeof(double)) / LANES * LANES | LANES, MOST_MEMBERS);
  p.rooms = aligned_alloc(CACHE_LINE, (size_t)(doubles * p.pitch) * sizeof(double));
  if (!p.rooms)
    return FAIL(KILN_OUT_OF_MEMORY, call_name(call), "no memory for a formula's values");
  p.spare = p.rooms + rooms * p.pitch;
  p.values = p.spare + spare * p.pitch;
  p.pivots = (int32_t *)(void *)(p.values + steps->order * p.pitch);
  p.info = p.pivots + steps->order * p.pitch;
  float_mode mode;
  enter_default_mode(&mode);
  const kiln_status status = run_pieces(&p);
  restore_mode(&mode);
  free(p.rooms);
  return status;
}

static const char *missing_operation(const formula *steps) {
  for (const formula_step *step = steps->steps; step < steps->steps + steps->step_count; step++) {
    const char *const needed[] = {operations[step->kind], step->kind == STEP_QR    ? "orgqr"
                                                          : step->kind == STEP_SVD ? "lacpy"
                                                                                   : NULL};
    for (int i = 0; i < 2; i++)
      if (needed[i] && !variant_for(steps, needed[i]))
        return needed[i];
  }
  return NULL;
}

kiln_status kiln_leave_formula_unfused(kiln_fusion *fusion) {
  const char *caller = "fusion_compile";
  formula *steps;
  TRY(kiln_make_formula(caller, fusion->plan, &steps));
  const char *missing = missing_operation(steps), *type = is_complex(steps->dtype) ? "z" : "d";
  if (missing) {
    free(steps);
    return FAIL(KILN_UNSUPPORTED, caller,
                "this build lacks %s in %s to run the formula step by step, and %.300s", missing, type,
                fusion->note);
  }
  fusion->variant.host = run_unfused;
  fusion->route = KILN_UNFUSED;
  fusion->kernel = steps;
  fusion->release_kernel = free;
  return KILN_OK;
}
