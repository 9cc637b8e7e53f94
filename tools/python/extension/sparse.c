/* Describes the sparse LU's two calls, which have no .op file. */
#include "extension.h"

static const char PATTERN[] = "kiln.pattern";

typedef struct {
  kiln_sparse_lu *lu;
  int64_t order, entries;
  kiln_parameter parameters[2][3];
  kiln_registration factor, solve;
} pattern;

static const kiln_choice OPS[] = {
    {"notrans", KILN_NOTRANS}, {"trans", KILN_TRANS}, {"conjtrans", KILN_CONJTRANS}, {NULL, 0}};

/* Each description is a member of its pattern, which can thus be found without the GIL. */
#define PATTERN_OF(variant, member) ((const pattern *)((const char *)(variant)-offsetof(pattern, member)))

static kiln_status factor_shapes(const kiln_registration *variant, IGNORED const kiln_argument *arguments,
                                 kiln_shape *shapes) {
  const pattern *p = PATTERN_OF(variant, factor);
  shapes[0] = (kiln_shape){.rows = p->entries, .cols = 1};
  shapes[1] = (kiln_shape){.rows = kiln_sparse_lu_size(p->lu), .cols = 1};
  shapes[2] = (kiln_shape){.rows = 1, .cols = 1};
  return KILN_OK;
}

static kiln_status factor(kiln_queue *q, const kiln_registration *variant, const kiln_argument *arguments) {
  return kiln_sparse_lu_factor(q, PATTERN_OF(variant, factor)->lu, arguments[0].data, arguments[0].layout,
                               arguments[1].data, arguments[1].layout, arguments[2].data);
}

static kiln_status solve_shapes(const kiln_registration *variant, const kiln_argument *arguments,
                                kiln_shape *shapes) {
  const pattern *p = PATTERN_OF(variant, solve);
  shapes[1] = (kiln_shape){.rows = kiln_sparse_lu_size(p->lu), .cols = 1};
  shapes[2] = (kiln_shape){.rows = p->order, .cols = arguments[2].layout.cols};
  return KILN_OK;
}

static kiln_status solve(kiln_queue *q, const kiln_registration *variant, const kiln_argument *arguments) {
  return kiln_sparse_lu_solve(q, PATTERN_OF(variant, solve)->lu, (kiln_op)arguments[0].integer,
                              arguments[1].data, arguments[1].layout, arguments[2].data, arguments[2].layout);
}

static void describe(pattern *p, kiln_dtype dtype) {
  p->parameters[0][0] = (kiln_parameter){"values", KILN_IN, dtype, .rank = 2};
  p->parameters[0][1] = (kiln_parameter){"factors", KILN_OUT, dtype, .rank = 2};
  p->parameters[0][2] = (kiln_parameter){"info", KILN_OUT, KILN_I32, .rank = 0};
  p->parameters[1][0] = (kiln_parameter){"op", KILN_FLAG, .choices = OPS};
  p->parameters[1][1] = (kiln_parameter){"factors", KILN_IN, dtype, .rank = 2};
  p->parameters[1][2] = (kiln_parameter){"b", KILN_INOUT, dtype, .rank = 2};
  p->factor = (kiln_registration){"sparse_lu_factor", .parameter_count = 3, .parameters = p->parameters[0]};
  p->solve = (kiln_registration){"sparse_lu_solve", .parameter_count = 3, .parameters = p->parameters[1]};
}

static void destroy_pattern(PyObject *capsule) {
  pattern *p = PyCapsule_GetPointer(capsule, PATTERN);
  kiln_sparse_lu_destroy(p->lu);
  free(p);
}

static PyObject *functions_of(PyObject *capsule, const pattern *p, kiln_dtype dtype) {
  callee factors = {{p->factor.name, {NULL}}, factor_shapes, factor, capsule};
  callee solves = {{p->solve.name, {NULL}}, solve_shapes, solve, capsule};
  factors.described.variants[dtype] = &p->factor;
  solves.described.variants[dtype] = &p->solve;
  return Py_BuildValue("NN", function_for(&factors, "factors:packed info"), function_for(&solves, "b"));
}

PyObject *analyse_pattern(IGNORED PyObject *self, PyObject *arguments) {
  PyObject *hooks;
  place where;
  int dtype;
  const char *columns, *offsets;
  Py_ssize_t column_bytes, offset_bytes;
  if (!PyArg_ParseTuple(arguments, "Oiy#y#", &hooks, &dtype, &columns, &column_bytes, &offsets,
                        &offset_bytes) ||
      !read_place(hooks, &where))
    return NULL;
  PyObject *capsule;
  pattern *p = new_in_capsule(sizeof *p, PATTERN, destroy_pattern, &capsule);
  if (!p)
    return NULL;
  p->order = offset_bytes / (Py_ssize_t)sizeof(int32_t) - 1;
  p->entries = column_bytes / (Py_ssize_t)sizeof(int32_t);
  describe(p, (kiln_dtype)dtype);
  PyThreadState *thread = PyEval_SaveThread();
  const kiln_status status =
      kiln_sparse_lu_create(where.q, (kiln_dtype)dtype, p->order, p->entries, (const int32_t *)columns,
                            (const int32_t *)offsets, &p->lu);
  PyEval_RestoreThread(thread);
  PyObject *functions = succeeded(status) ? functions_of(capsule, p, (kiln_dtype)dtype) : NULL;
  Py_DECREF(capsule);
  return functions;
}
