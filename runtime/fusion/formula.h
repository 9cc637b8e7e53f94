/* A formula as a list of steps on small matrices, which kernels and the unfused route both follow. Every
   matrix is a view of one of two rooms of elements, all of the working type. Reals, truths and integers lie
   there as the real parts. */
#pragma once
#include "runtime/fusion/plan.h"
#include "runtime/jit/jit.h"

typedef struct {
  int start, rows, cols, row_step, col_step;
  bool is_common; /* in the room that the batch shares, and not in a member's */
} formula_view;

/* With what each takes as its views. Solvers work in place, and set a 1 x 1 status that is 0 on success. */
typedef enum {
  STEP_LOAD,      /* to; from the parameter */
  STEP_STORE,     /* from; to the parameter */
  STEP_FILL,      /* to; with the number */
  STEP_COPY,      /* to, from */
  STEP_ROUND,     /* the same, to single precision */
  STEP_POINTWISE, /* to, and the function's operands, all of one shape */
  STEP_PRODUCT,   /* to, left, right */
  STEP_ROW_SUMS,  /* to, from */
  STEP_GESV,      /* status, a, b, work */
  STEP_POSV,      /* status, a, b */
  STEP_TRSM,      /* the same. The function says which triangle */
  STEP_INVERSE,   /* status, a, factors, work */
  STEP_CHOLESKY,  /* status, a */
  STEP_EIGH,      /* status, a, w, work */
  STEP_QR,        /* status, a, r, work. Q takes a's first columns */
  STEP_SVD,       /* status, u, s, vt, work. The matrix lies in u, or in vt if it is wide */
  STEP_DET,       /* status, determinant, a, work */
  STEP_LSTSQ,     /* status, x, a, b, work. It leaves a and b alone */
  STEP_SPOIL,     /* a, status: NaN where that is not 0 */
  STEP_NOTE       /* failure, status: the number, if this is the first to fail */
} step_kind;

enum { MAX_VIEWS = 5 };

typedef struct {
  step_kind kind;
  kiln_function function;
  bool is_on_complex; /* whether a pointwise function's operands are */
  int parameter;
  double number;
  int view_count;
  formula_view views[MAX_VIEWS];
} formula_step;

typedef struct {
  kiln_dtype dtype;      /* the working type: f32, f64, c64 or c128 */
  int room, common_room; /* in elements */
  int order;             /* the most rows or columns of any value */
  int solver_count;
  bool iterates;
  bool indexes_by_data; /* so its room cannot be registers */
  int64_t work;         /* about a member's multiply-adds */
  int step_count;
  formula_step steps[]; /* those that load the common room need no others before them */
} formula;

/* Refuses what a formula cannot hold. `reason` says why the graph is one. */
kiln_status kiln_check_formula(const char *caller, const kiln_plan *plan, const char *reason);
/* The caller frees it. */
kiln_status kiln_make_formula(const char *caller, const kiln_plan *plan, formula **made);

/* For a device, `launch` gets a block's threads, members and shared memory. */
typedef struct {
  int threads, members;
  size_t shared_bytes;
} formula_launch;

kiln_status kiln_formula_source(const char *caller, const kiln_plan *plan, const kiln_target *target,
                                char **source, formula_launch *launch);
kiln_status kiln_build_formula(const char *caller, const kiln_plan *plan, const kiln_target *target,
                               kiln_jit_step *step, kiln_binary *binary, formula_launch *launch);
