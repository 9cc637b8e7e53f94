/* Fused kernels, compiled on demand: pointwise work around one batched matrix product of any size, or a
   formula of any steps on small matrices.
   Include <kiln.h>, not this file. */
#ifndef KILN_FUSION_H
#define KILN_FUSION_H

#include <kiln/registry.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* ---- Describing a graph. It has one user at a time, and a refused call leaves it as it was. ---- */

/* A graph has at most KILN_MAX_PARAMETERS tensors and scalars. */
#define KILN_GRAPH_MAX_TEXT 16384
#define KILN_GRAPH_MAX_NESTING 64
#define KILN_GRAPH_MAX_NODES 1024 /* implied conversions included */
#define KILN_GRAPH_MAX_NAME 63
/* The most rows or columns of any value in a formula. */
#define KILN_FORMULA_MAX_ORDER 64
#define KILN_FORMULA_MAX_DEVICE_ORDER 32

typedef struct kiln_graph kiln_graph;
typedef int32_t kiln_node; /* a value in one graph */

typedef enum {
  /* one operand */
  KILN_FN_NEGATE = 201,
  KILN_FN_ABS,
  KILN_FN_CEIL,
  KILN_FN_FLOOR,
  KILN_FN_RELU,
  KILN_FN_NOT,
  KILN_FN_EXP,
  KILN_FN_EXPM1,
  KILN_FN_LOG,
  KILN_FN_SQRT,
  KILN_FN_RSQRT,
  KILN_FN_SIN,
  KILN_FN_COS,
  KILN_FN_TAN,
  KILN_FN_TANH,
  KILN_FN_SIGMOID,
  KILN_FN_ERF,
  KILN_FN_GELU,
  KILN_FN_GELU_TANH,
  /* two */
  KILN_FN_ADD,
  KILN_FN_SUBTRACT,
  KILN_FN_MULTIPLY,
  KILN_FN_DIVIDE,
  KILN_FN_POW,
  KILN_FN_MIN,
  KILN_FN_MAX,
  KILN_FN_EQUAL,
  KILN_FN_NOT_EQUAL,
  KILN_FN_LESS,
  KILN_FN_LESS_EQUAL,
  KILN_FN_GREATER,
  KILN_FN_GREATER_EQUAL,
  KILN_FN_AND,
  KILN_FN_OR,
  KILN_FN_MATMUL,
  /* three */
  KILN_FN_SELECT, /* condition, if true, if false */
  KILN_FN_CLAMP,  /* x, lowest, highest */
  /* two: matmul, which may use instructions that take subnormal numbers as zero */
  KILN_FN_FLUSHING_MATMUL,
  /* The words of formulas. One operand: */
  KILN_FN_TRANSPOSE,
  KILN_FN_CONJ,
  KILN_FN_REAL,
  KILN_FN_IMAG,
  KILN_FN_EYE, /* of a kiln_graph_integer */
  KILN_FN_DIAG,
  KILN_FN_TRACE,
  KILN_FN_SUM,
  KILN_FN_ROW_SUMS,
  KILN_FN_COL_SUMS,
  KILN_FN_INV,
  KILN_FN_CHOLESKY,
  /* two */
  KILN_FN_COMPLEX,
  KILN_FN_SOLVE,
  KILN_FN_SOLVE_SPD,
  KILN_FN_SOLVE_LOWER,
  KILN_FN_SOLVE_UPPER,
  /* one, and several results */
  KILN_FN_EIGH, /* w, v */
  KILN_FN_QR,   /* q, r */
  KILN_FN_SVD,  /* u, s, vt */
  /* none */
  KILN_FN_FAILURE,
  KILN_FN_DET,  /* one */
  KILN_FN_LSTSQ /* two */
} kiln_function;

kiln_status kiln_graph_create(kiln_graph **graph);
void kiln_graph_destroy(kiln_graph *graph); /* NULL is allowed */

/* Each of these two adds a parameter. A tensor is an output if it is assigned, and its node is what it holds
   before the call. An extent of 1 broadcasts. A scalar is i32, f32 or f64. `node` may be NULL. */
kiln_status kiln_graph_tensor(kiln_graph *graph, const char *name, kiln_dtype dtype, kiln_layout layout,
                              kiln_node *node);
kiln_status kiln_graph_scalar(kiln_graph *graph, const char *name, kiln_dtype dtype, kiln_node *node);

/* Adds statements such as "out = f32(matmul(bf16(x), y)) + z" over the parameters added so far. A name that
   is assigned and is neither a parameter nor read again becomes a further parameter: a row-major output. */
kiln_status kiln_graph_parse(kiln_graph *graph, const char *text);

/* A constant takes the type of what it meets, as a literal does in the text. */
kiln_status kiln_graph_real(kiln_graph *graph, double value, kiln_node *node);
kiln_status kiln_graph_integer(kiln_graph *graph, int64_t value, kiln_node *node);
kiln_status kiln_graph_apply(kiln_graph *graph, kiln_function function, const kiln_node *operands, int count,
                             kiln_node *node);
/* For any function. `result_count` must be its number of results. */
kiln_status kiln_graph_apply_many(kiln_graph *graph, kiln_function function, const kiln_node *operands,
                                  int count, kiln_node *results, int result_count);
/* Rows [first_row, end_row) and columns [first_col, end_col) of each matrix, counted from 0. */
kiln_status kiln_graph_slice(kiln_graph *graph, kiln_node operand, int64_t first_row, int64_t end_row,
                             int64_t first_col, int64_t end_col, kiln_node *node);
kiln_status kiln_graph_convert(kiln_graph *graph, kiln_dtype dtype, kiln_node operand, kiln_node *node);
/* Stores `value`, converted and broadcast, in a tensor. */
kiln_status kiln_graph_assign(kiln_graph *graph, kiln_node tensor, kiln_node value);

typedef struct {
  const char *name; /* the graph's own copy */
  kiln_role role;   /* KILN_SCALAR, KILN_IN, KILN_OUT or KILN_INOUT */
  kiln_dtype dtype;
  kiln_layout layout;
} kiln_graph_parameter;

int kiln_graph_parameter_count(const kiln_graph *graph);
kiln_status kiln_graph_parameter_at(const kiln_graph *graph, int index, kiln_graph_parameter *parameter);

/* ---- Compiling and running ---- */

typedef struct kiln_fusion kiln_fusion;

typedef enum {
  KILN_FUSED_PLAIN = 251,    /* one kernel, of ordinary arithmetic */
  KILN_FUSED_MATRIX = 252,   /* one kernel, on tensor cores, MFMA or bf16 dot products */
  KILN_FUSED_FALLBACK = 253, /* the plain kernel, because the matrix one disagreed with it */
  KILN_UNFUSED = 254         /* step by step on the host: no kernel could be built or loaded */
} kiln_fusion_route;

/* The result needs neither the graph nor the queue afterwards. It runs on any host queue if `q` is one, and
   otherwise on any queue of the same device. This call may block, and is refused during a capture. */
kiln_status kiln_fusion_compile(kiln_queue *q, const kiln_graph *graph, kiln_fusion **fusion);
/* One pointer for each parameter, in the order they were added. A scalar's points to its value on the host,
   and is read during the call. Threads may share a fusion. */
kiln_status kiln_fusion_run(kiln_queue *q, const kiln_fusion *fusion, void *const *arguments, int count);
/* Its work must have finished, and no captured graph that holds it may run again. NULL is allowed. */
void kiln_fusion_destroy(kiln_fusion *fusion);

kiln_fusion_route kiln_fusion_route_taken(const kiln_fusion *fusion);
/* Why a better route failed or was not tried; otherwise "". */
const char *kiln_fusion_note(const kiln_fusion *fusion);

/* These need no device. `target` is such as "host", "host-avx2", "sm_80" or "gfx90a". Release what they give
   with free(). Building also fills the cache with all that kiln_fusion_compile will want on that target; its
   `image` and `length` may be NULL. */
kiln_status kiln_graph_source(const kiln_graph *graph, const char *target, char **source);
kiln_status kiln_graph_build(const kiln_graph *graph, const char *target, void **image, size_t *length);
/* Builds for other processes: KILN_UNSUPPORTED, with the cause, unless all is then in the cache on disk. */
kiln_status kiln_graph_cache(const kiln_graph *graph, const char *target);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
