/* Compiles a formula's text for dense, row-major tensors, and runs it. */
#include "extension.h"

static const char FORMULA[] = "kiln.formula";

typedef struct {
  kiln_fusion *fusion;
  int count;
  kiln_dtype dtypes[KILN_MAX_PARAMETERS];
  int64_t elements[KILN_MAX_PARAMETERS];
} formula;

static void destroy_formula(PyObject *capsule) {
  formula *held = PyCapsule_GetPointer(capsule, FORMULA);
  kiln_fusion_destroy(held->fusion);
  free(held);
}

static bool declare(kiln_graph *graph, PyObject *tensors, formula *made) {
  for (; made->count < PyTuple_Size(tensors); made->count++) {
    const char *name;
    int dtype;
    long long batch, rows, cols;
    if (!PyArg_ParseTuple(PyTuple_GetItem(tensors, made->count), "siLLL", &name, &dtype, &batch, &rows,
                          &cols) ||
        !succeeded(kiln_graph_tensor(graph, name, (kiln_dtype)dtype, kiln_rowmajor(batch, rows, cols), NULL)))
      return false;
    made->dtypes[made->count] = (kiln_dtype)dtype;
    made->elements[made->count] = batch * rows * cols;
  }
  return true;
}

static bool compile(kiln_queue *q, const kiln_graph *graph, formula *made) {
  PyThreadState *thread = PyEval_SaveThread();
  const kiln_status status = kiln_fusion_compile(q, graph, &made->fusion);
  PyEval_RestoreThread(thread);
  return succeeded(status) && (kiln_fusion_route_taken(made->fusion) != KILN_UNFUSED ||
                               PyErr_WarnFormat(PyExc_RuntimeWarning, 1, "this formula runs step by step: %s",
                                                kiln_fusion_note(made->fusion)) == 0);
}

PyObject *compile_formula(IGNORED PyObject *self, PyObject *arguments) {
  PyObject *hooks, *tensors;
  const char *text;
  place where;
  if (!PyArg_ParseTuple(arguments, "OsO!", &hooks, &text, &PyTuple_Type, &tensors) ||
      !read_place(hooks, &where))
    return NULL;
  PyObject *capsule;
  formula *made = new_in_capsule(sizeof *made, FORMULA, destroy_formula, &capsule);
  if (!made)
    return NULL;
  kiln_graph *graph = NULL;
  if (!succeeded(kiln_graph_create(&graph)) || !declare(graph, tensors, made) ||
      !succeeded(kiln_graph_parse(graph, text)) || !compile(where.q, graph, made))
    Py_CLEAR(capsule);
  kiln_graph_destroy(graph);
  return capsule;
}

static bool run(const place *where, const formula *compiled, PyObject *const *arrays, view *views) {
  void *pointers[KILN_MAX_PARAMETERS];
  for (int i = 0; i < compiled->count; i++) {
    if (!open_view(where, arrays[i], compiled->dtypes[i], MOST_AXES, &views[i]))
      return false;
    if (elements_in(&views[i]) != compiled->elements[i])
      return RAISE(ValueError, "tensor %d has another size than the formula was compiled for", i);
    pointers[i] = views[i].data;
  }
  PyThreadState *thread = PyEval_SaveThread();
  const kiln_status status = kiln_fusion_run(where->q, compiled->fusion, pointers, compiled->count);
  PyEval_RestoreThread(thread);
  return succeeded(status);
}

PyObject *run_formula(IGNORED PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
  place where;
  if (!has_arguments(count, 2) || !read_place(arguments[0], &where))
    return NULL;
  const formula *compiled = PyCapsule_GetPointer(arguments[1], FORMULA);
  if (!compiled || !has_arguments(count, 2 + compiled->count))
    return NULL;
  view views[KILN_MAX_PARAMETERS];
  for (int i = 0; i < compiled->count; i++)
    start_closed(&views[i]);
  const bool has_run = run(&where, compiled, arguments + 2, views);
  for (int i = 0; i < compiled->count; i++)
    close_view(&views[i]);
  return has_run ? Py_NewRef(Py_None) : NULL;
}
