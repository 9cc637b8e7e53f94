/* What the parts of kiln._core share. A function that returns bool has raised an exception if that is false.
   kiln/_core.pyi describes the module's own functions. */
#pragma once
#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <kiln.h>
#include <stdbool.h>
#include <stdlib.h>

#define IGNORED __attribute__((unused))
#define METHOD(name) PyObject *name(PyObject *self, PyObject *const *arguments, Py_ssize_t count)
#define AS_METHOD(function) (PyCFunction)(void (*)(void))(function)
#define RAISE(type, ...) (PyErr_Format(PyExc_##type, __VA_ARGS__), false)

enum { MOST_AXES = 66 }; /* NumPy's limit, and a matrix's two */

/* ---- place.c: where arrays are, and how to make them ---- */

/* The objects are borrowed from a Place's hooks. */
typedef struct {
  kiln_queue *q;
  int threads; /* 0 on a device */
  PyObject *empty, *convert, *export, *dtypes;
} place;

bool read_place(PyObject *hooks, place *where);
bool succeeded(kiln_status status);
bool has_arguments(Py_ssize_t count, Py_ssize_t least);
/* Zeroed memory, which `destroy` must free, or NULL after an exception. */
void *new_in_capsule(size_t bytes, const char *name, PyCapsule_Destructor destroy, PyObject **capsule);
METHOD(host_queue);
METHOD(device_queue);
METHOD(close_queue);
METHOD(thread_count);
METHOD(wait_for);

/* ---- view.c: an array's memory ---- */

typedef struct {
  PyObject *array, *capsule; /* owned; both NULL in a view that is closed */
  Py_buffer buffer;
  char *data;
  kiln_dtype dtype; /* 0 if Kiln cannot address the elements */
  int axes;
  int64_t shape[MOST_AXES], strides[MOST_AXES]; /* in elements */
} view;

/* Each of these starts from a closed view, and leaves one that close_view takes, even if it fails. */
bool open_view(const place *where, PyObject *array, kiln_dtype dtype, int dense_axes, view *opened);
bool open_new_view(const place *where, const int64_t *shape, int axes, kiln_dtype dtype, view *opened);
void close_view(view *opened);
int64_t elements_in(const view *opened);

static inline void start_closed(view *opened) { opened->array = opened->capsule = NULL; }

/* ---- variants.c ---- */

typedef struct {
  const char *name;
  const kiln_registration *variants[KILN_C128 + 1]; /* by dtype */
} operation;

const operation *find_operation(const char *name);

/* ---- gather.c ---- */

/* Matrices along any number of axes. No two neighbouring axes could be one. */
typedef struct {
  char *data;
  kiln_dtype dtype;
  int64_t rows, cols, row_stride, col_stride;
  int axes;
  int64_t shape[MOST_AXES], strides[MOST_AXES];
} members;

/* Copies the members from `first` on, as many as `to` has. It needs no GIL. `lacpy` is NULL for integers. */
kiln_status gather(const place *where, const kiln_registration *lacpy, const members *from, int64_t first,
                   const kiln_argument *to);

/* ---- call.c ---- */

/* What can be called from a description. */
typedef struct {
  operation described;
  kiln_status (*shapes)(const kiln_registration *, const kiln_argument *, kiln_shape *);
  kiln_status (*apply)(kiln_queue *, const kiln_registration *, const kiln_argument *);
  PyObject *owner; /* of the descriptions, or NULL */
} callee;

/* A Python function that makes the call. `results` is as for prepare. */
PyObject *function_for(const callee *called, const char *results);
METHOD(prepare);

/* ---- results.c, sparse.c, formula.c ---- */

METHOD(first_failure);
METHOD(keep_triangle);
PyObject *analyse_pattern(PyObject *self, PyObject *arguments);
PyObject *compile_formula(PyObject *self, PyObject *arguments);
METHOD(run_formula);
