/* Makes a call from its description. It broadcasts the inputs, allocates the results, and takes the batch in
   pieces, so that what the operation overwrites is copied while it is in the cache. */
#include "extension.h"

#include <stdio.h>
#include <string.h>

static const char FUNCTION[] = "kiln.function";

enum {
  MOST_OPERANDS = 10,
  MOST_RESULTS = 5,
  CACHE_LINE = 64,
  DEVICE_LANES = 32,
  /* A piece of the batch has about this many bytes for each thread. Waking threads takes more to pay. */
  LONE_PIECE = 1 << 18,
  THREADED_PIECE = 1 << 20,
  DEVICE_PIECE = 1 << 28,
  PIECE_MEMBERS = 32, /* fill every lane */
  LANES_ORDER = 64    /* larger members may go to LAPACK, which works on columns in place */
};

typedef enum { AS_USUAL, SQUARE, PACKED } form;

typedef struct {
  callee called;
  const operation *lacpy;
  int result_count;
  struct {
    char name[16];
    form shaped;
  } results[MOST_RESULTS];
} function;

typedef struct {
  view given, made;
  members source;
  bool has_source, is_packed, is_gathered, is_scratch;
  char *data; /* of the whole batch, or of a piece in scratch; NULL if the array is left out */
} operand;

typedef struct {
  const function *self;
  const kiln_registration *variant, *lacpy;
  place where;
  int axes;
  int64_t shape[MOST_AXES], batch, piece;
  kiln_argument arguments[MOST_OPERANDS];
  kiln_shape shapes[MOST_OPERANDS];
  operand operands[MOST_OPERANDS];
  view device_scratch;
  void *host_scratch;
} call;

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }
static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t rounded_up(int64_t count, int64_t unit) { return (count + unit - 1) / unit * unit; }
static const kiln_parameter *parameter_of(const call *c, int i) { return &c->variant->parameters[i]; }
static bool is_array(const kiln_parameter *parameter) { return parameter->role >= KILN_IN; }
static int64_t size_of(const call *c, int i) { return (int64_t)kiln_dtype_size(parameter_of(c, i)->dtype); }

/* ---- Inputs ---- */

static bool read_flag(const kiln_parameter *flag, PyObject *given, kiln_argument *argument) {
  const char *name = PyUnicode_AsUTF8AndSize(given, NULL);
  for (const kiln_choice *choice = flag->choices; name && choice->name; choice++)
    if (strcmp(choice->name, name) == 0) {
      argument->integer = choice->value;
      return true;
    }
  return RAISE(ValueError, "%s cannot be %R", flag->name, given);
}

static bool read_scalar(const kiln_parameter *scalar, PyObject *given, kiln_argument *argument) {
  if (scalar->dtype <= KILN_C128)
    argument->number[0] = PyFloat_AsDouble(given);
  else
    argument->integer = PyLong_AsLongLong(given);
  return !PyErr_Occurred();
}

static bool broadcast_with(call *c, const char *name, const int64_t *shape, int axes) {
  if (axes > c->axes) {
    memmove(c->shape + axes - c->axes, c->shape, (size_t)c->axes * sizeof *shape);
    for (int axis = 0; axis < axes - c->axes; axis++)
      c->shape[axis] = 1;
    c->axes = axes;
  }
  for (int axis = 0; axis < axes; axis++) {
    int64_t *extent = &c->shape[c->axes - axes + axis];
    if (*extent != 1 && shape[axis] != 1 && shape[axis] != *extent)
      return RAISE(ValueError,
                   "operands could not be broadcast together: axis %d of %s has %lld members, not %lld", axis,
                   name, (long long)shape[axis], (long long)*extent);
    *extent = *extent == 1 ? shape[axis] : *extent;
  }
  return true;
}

/* `given` is a packed result, and the number of its members. */
static bool read_packed(call *c, int i, PyObject *given) {
  operand *array = &c->operands[i];
  const int64_t *shape = array->given.shape;
  PyObject *packs;
  long long batch;
  if (!PyArg_ParseTuple(given, "OL", &packs, &batch) ||
      !open_view(&c->where, packs, parameter_of(c, i)->dtype, 4, &array->given))
    return false;
  if (parameter_of(c, i)->role != KILN_IN || array->given.axes != 4 || batch < 0 ||
      batch > shape[0] * shape[3] || PIECE_MEMBERS % larger(shape[3], 1))
    return RAISE(ValueError, "%s is not a packed array of %lld members", parameter_of(c, i)->name, batch);
  c->arguments[i].layout = kiln_packed(batch, shape[2], shape[1], shape[3]);
  array->is_packed = true;
  array->data = array->given.data;
  return broadcast_with(c, parameter_of(c, i)->name, &c->arguments[i].layout.batch, 1);
}

static bool read_array(call *c, int i, PyObject *given) {
  const kiln_parameter *parameter = parameter_of(c, i);
  const view *opened = &c->operands[i].given;
  members *source = &c->operands[i].source;
  if (!open_view(&c->where, given, parameter->dtype, parameter->rank == 1, &c->operands[i].given))
    return false;
  const int rank = parameter->rank, axes = opened->axes - rank;
  if (axes < 0)
    return RAISE(ValueError, "%s has %d axes, but needs at least %d", parameter->name, opened->axes, rank);
  source->data = opened->data;
  source->dtype = parameter->dtype;
  source->rows = rank > 0 ? opened->shape[axes] : 1;
  source->cols = rank > 1 ? opened->shape[axes + 1] : 1;
  source->row_stride = rank > 1 ? opened->strides[axes] : 1;
  source->col_stride = rank > 1 ? opened->strides[axes + 1] : 1;
  c->arguments[i].layout = (kiln_layout){.rows = source->rows, .cols = source->cols};
  c->operands[i].has_source = true;
  return broadcast_with(c, parameter->name, opened->shape, axes);
}

static int result_named(const call *c, const char *name) {
  for (int r = 0; r < c->self->result_count; r++)
    if (strcmp(c->self->results[r].name, name) == 0)
      return r;
  return -1;
}

static bool read_arguments(call *c, PyObject *const *given, Py_ssize_t count) {
  Py_ssize_t used = 0;
  for (int i = 0; i < c->variant->parameter_count; i++) {
    const kiln_parameter *parameter = parameter_of(c, i);
    kiln_argument *argument = &c->arguments[i];
    *argument = (kiln_argument){.layout = {0}};
    if (parameter->role == KILN_OUT) {
      if (!parameter->optional || result_named(c, parameter->name) >= 0)
        argument->layout.rows = argument->layout.cols = KILN_USUAL;
      continue;
    }
    if (!has_arguments(count, ++used))
      return false;
    PyObject *value = given[used - 1];
    if (parameter->role == KILN_INOUT && value == Py_None)
      continue;
    if (!(parameter->role == KILN_FLAG     ? read_flag(parameter, value, argument)
          : parameter->role == KILN_SCALAR ? read_scalar(parameter, value, argument)
          : PyTuple_Check(value)           ? read_packed(c, i, value)
                                           : read_array(c, i, value)))
      return false;
  }
  c->batch = 1;
  for (int axis = 0; axis < c->axes; axis++)
    if (__builtin_mul_overflow(c->batch, c->shape[axis], &c->batch))
      return RAISE(ValueError, "the operands broadcast to more than 2^63 members");
  return true;
}

/* Kiln cannot see a vector's length, nor anything of an empty batch. */
static bool find_shapes(call *c) {
  if (!succeeded(c->self->called.shapes(c->variant, c->arguments, c->shapes)))
    return false;
  for (int i = 0; i < c->variant->parameter_count; i++) {
    const kiln_layout *given = &c->arguments[i].layout;
    const kiln_shape *wanted = &c->shapes[i];
    if (c->operands[i].given.array && (given->rows != wanted->rows || given->cols != wanted->cols))
      return RAISE(ValueError, "%s is %lld x %lld, but must be %lld x %lld to match the other operands",
                   parameter_of(c, i)->name, (long long)given->rows, (long long)given->cols,
                   (long long)wanted->rows, (long long)wanted->cols);
    if (c->operands[i].is_packed && given->batch != c->batch)
      return RAISE(ValueError, "%s is packed, and so cannot be broadcast", parameter_of(c, i)->name);
  }
  return true;
}

/* Gives a source the call's batch, in as few axes as its strides allow. */
static void merge_axes(const call *c, int rank, operand *array) {
  members *source = &array->source;
  const int missing = c->axes - (array->given.axes - rank);
  source->axes = 1;
  source->shape[0] = 1;
  source->strides[0] = 0;
  for (int axis = 0; axis < c->axes; axis++) {
    const int64_t extent = c->shape[axis];
    if (extent == 1)
      continue;
    const int own = axis - missing;
    const int64_t stride = own < 0 || array->given.shape[own] == 1 ? 0 : array->given.strides[own];
    const int last = source->axes - 1;
    if (source->shape[last] != 1 && source->strides[last] != stride * extent)
      source->shape[source->axes++] = 1;
    source->shape[source->axes - 1] *= extent;
    source->strides[source->axes - 1] = stride;
  }
}

static bool is_shared(const operand *array) {
  return array->has_source && array->source.axes == 1 && array->source.strides[0] == 0;
}

/* Kiln takes pivots once if their factors have a batch_stride of 0. So such inputs are all shared, or none
 * is. */
static void use_inputs_in_place(call *c) {
  bool has_vector = false, has_matrix = false, all_are_shared = true;
  for (int i = 0; i < c->variant->parameter_count; i++) {
    if (c->operands[i].has_source)
      merge_axes(c, parameter_of(c, i)->rank, &c->operands[i]);
    if (parameter_of(c, i)->role != KILN_IN)
      continue;
    *(parameter_of(c, i)->rank == 2 ? &has_matrix : &has_vector) = true;
    all_are_shared &= is_shared(&c->operands[i]);
  }
  const bool may_share = !has_vector || (has_matrix && all_are_shared) || c->batch == 1;
  for (int i = 0; i < c->variant->parameter_count; i++) {
    operand *array = &c->operands[i];
    const members *source = &array->source;
    if (!array->has_source)
      continue;
    const bool is_even =
        source->axes == 1 && (parameter_of(c, i)->rank == 2 || source->strides[0] == source->rows);
    array->is_gathered = parameter_of(c, i)->role != KILN_IN || !(is_shared(array) ? may_share : is_even);
    if (array->is_gathered)
      continue;
    array->data = source->data;
    c->arguments[i].layout =
        (kiln_layout){c->batch,           source->rows,       source->cols,   source->strides[0],
                      source->row_stride, source->col_stride, .offsets = NULL};
  }
}

/* ---- Results and scratch ---- */

/* Only real members run in place when they are packed. */
static int64_t lanes_for(const call *c, int i) {
  const int64_t lanes = c->where.threads ? CACHE_LINE / size_of(c, i) : DEVICE_LANES;
  const bool is_small = smaller(c->shapes[i].rows, c->shapes[i].cols) <= LANES_ORDER;
  return parameter_of(c, i)->dtype <= KILN_F64 && is_small && c->batch >= lanes ? lanes : 1;
}

static bool make_result(call *c, int i, form shaped) {
  operand *array = &c->operands[i];
  int64_t shape[MOST_AXES], rows = c->shapes[i].rows, cols = c->shapes[i].cols;
  int axes = c->axes + parameter_of(c, i)->rank;
  if (shaped == SQUARE)
    rows = cols = larger(rows, cols);
  if (shaped == PACKED) {
    if (c->axes != 1)
      return RAISE(ValueError, "a batch must have one axis to be packed");
    const int64_t lanes = lanes_for(c, i);
    memcpy(shape, (int64_t[]){rounded_up(c->batch, lanes) / lanes, cols, rows, lanes}, 4 * sizeof *shape);
    axes = 4;
    c->arguments[i].layout = kiln_packed(c->batch, rows, cols, lanes);
  } else {
    memcpy(shape, c->shape, (size_t)c->axes * sizeof *shape);
    shape[c->axes] = rows;
    shape[c->axes + 1] = cols;
    c->arguments[i].layout = kiln_rowmajor(c->batch, rows, cols);
  }
  if (!open_new_view(&c->where, shape, axes, parameter_of(c, i)->dtype, &array->made))
    return false;
  array->data = array->made.data;
  return true;
}

static bool make_results(call *c, PyObject *results) {
  int made = 0;
  for (int i = 0; i < c->variant->parameter_count; i++) {
    const kiln_parameter *parameter = parameter_of(c, i);
    const int r = parameter->role > KILN_IN ? result_named(c, parameter->name) : -1;
    if (r < 0) {
      c->operands[i].is_scratch =
          c->operands[i].is_gathered || (parameter->role > KILN_IN && !parameter->optional);
      continue;
    }
    if (!make_result(c, i, c->self->results[r].shaped) ||
        PyTuple_SetItem(results, r, Py_NewRef(c->operands[i].made.array)) != 0)
      return false;
    made++;
  }
  return made == c->self->result_count || RAISE(ValueError, "%s lacks a result", c->variant->name);
}

static int64_t member_bytes(const call *c, int i) {
  return is_array(parameter_of(c, i)) ? c->shapes[i].rows * c->shapes[i].cols * size_of(c, i) : 0;
}

static int64_t choose_piece(const call *c) {
  int64_t bytes = 1, lanes = 1;
  bool copies = false;
  for (int i = 0; i < c->variant->parameter_count; i++) {
    bytes += member_bytes(c, i);
    copies |= c->operands[i].is_gathered || c->operands[i].is_scratch;
    lanes = is_array(parameter_of(c, i)) ? larger(lanes, c->arguments[i].layout.lanes) : lanes;
  }
  const int threads = c->where.threads;
  const int64_t room = threads == 1 ? LONE_PIECE : threads ? THREADED_PIECE : DEVICE_PIECE;
  const int64_t share = rounded_up(larger(room / bytes, 1), bytes > THREADED_PIECE ? lanes : PIECE_MEMBERS);
  return copies ? smaller(c->batch, share * larger(threads, 1)) : c->batch;
}

static bool make_scratch(call *c) {
  int64_t starts[MOST_OPERANDS], bytes = 0;
  for (int i = 0; i < c->variant->parameter_count; i++) {
    starts[i] = bytes;
    bytes += c->operands[i].is_scratch ? rounded_up(c->piece * member_bytes(c, i) + 1, CACHE_LINE) : 0;
  }
  if (!bytes)
    return true;
  char *scratch;
  if (c->where.threads) {
    c->host_scratch = PyMem_Malloc((size_t)bytes + CACHE_LINE);
    if (!c->host_scratch)
      return RAISE(MemoryError, "cannot allocate %lld bytes of scratch", (long long)bytes);
    scratch = (char *)c->host_scratch + -(uintptr_t)c->host_scratch % CACHE_LINE;
  } else {
    if (!open_new_view(&c->where, (int64_t[]){bytes / 4}, 1, KILN_I32, &c->device_scratch))
      return false;
    scratch = c->device_scratch.data;
  }
  for (int i = 0; i < c->variant->parameter_count; i++) {
    if (!c->operands[i].is_scratch)
      continue;
    const int64_t rows = c->shapes[i].rows, cols = c->shapes[i].cols;
    c->operands[i].data = scratch + starts[i];
    c->arguments[i].layout =
        (smaller(rows, cols) > LANES_ORDER ? kiln_colmajor : kiln_rowmajor)(c->piece, rows, cols);
  }
  return true;
}

/* ---- Running ---- */

static kiln_status run_piece(call *c, int64_t first, int64_t count) {
  for (int i = 0; i < c->variant->parameter_count; i++) {
    const operand *array = &c->operands[i];
    const kiln_parameter *parameter = parameter_of(c, i);
    kiln_argument *argument = &c->arguments[i];
    if (!is_array(parameter) || (parameter->optional && !array->made.array))
      continue;
    argument->layout.batch = count;
    argument->data = array->data;
    if (first && array->data && !array->is_scratch)
      argument->data = array->data + first / larger(argument->layout.lanes, 1) *
                                         argument->layout.batch_stride * size_of(c, i);
    const kiln_registration *lacpy = parameter->dtype == c->lacpy->dtype ? c->lacpy : NULL;
    const kiln_status status =
        array->is_gathered ? gather(&c->where, lacpy, &array->source, first, argument) : KILN_OK;
    if (status != KILN_OK)
      return status;
  }
  return c->self->called.apply(c->where.q, c->variant, c->arguments);
}

static bool run(call *c, PyObject *const *given, Py_ssize_t count, PyObject *results) {
  if (!read_arguments(c, given, count) || !find_shapes(c))
    return false;
  use_inputs_in_place(c);
  if (!make_results(c, results))
    return false;
  c->piece = choose_piece(c);
  if (!make_scratch(c))
    return false;
  kiln_status status = KILN_OK;
  PyThreadState *thread = PyEval_SaveThread();
  for (int64_t first = 0; first < c->batch && status == KILN_OK; first += c->piece)
    status = run_piece(c, first, smaller(c->piece, c->batch - first));
  PyEval_RestoreThread(thread);
  return succeeded(status);
}

static bool choose_variant(call *c, PyObject *given) {
  const long dtype = PyLong_AsLong(given);
  if (dtype < KILN_F32 || dtype > KILN_C128)
    return RAISE(ValueError, "%R is no dtype of Kiln's operations", given);
  c->variant = c->self->called.described.variants[dtype];
  c->lacpy = c->self->lacpy->variants[dtype];
  if (!c->variant || !c->lacpy)
    return RAISE(
        NotImplementedError,
        "this package was built from a Kiln without %s in dtype %c (see configure's --ops and --dtypes)",
        c->variant ? "lacpy" : c->self->called.described.name, " sdcz"[dtype]);
  return c->variant->parameter_count <= MOST_OPERANDS ||
         RAISE(NotImplementedError, "%s has too many parameters", c->variant->name);
}

static PyObject *make_call(PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
  call c; /* too large to clear for each call */
  c.self = PyCapsule_GetPointer(self, FUNCTION);
  if (!has_arguments(count, 2) || !read_place(arguments[0], &c.where) || !choose_variant(&c, arguments[1]))
    return NULL;
  c.axes = 0;
  c.host_scratch = NULL;
  start_closed(&c.device_scratch);
  for (operand *array = c.operands; array < c.operands + c.variant->parameter_count; array++) {
    start_closed(&array->given);
    start_closed(&array->made);
    array->has_source = array->is_packed = array->is_gathered = array->is_scratch = false;
    array->data = NULL;
  }
  PyObject *results = PyTuple_New(c.self->result_count);
  if (results && !run(&c, arguments + 2, count - 2, results))
    Py_CLEAR(results);
  for (operand *array = c.operands; array < c.operands + c.variant->parameter_count; array++) {
    close_view(&array->given);
    close_view(&array->made);
  }
  close_view(&c.device_scratch);
  PyMem_Free(c.host_scratch);
  return results;
}

/* ---- Functions ---- */

static void destroy_function(PyObject *capsule) {
  function *held = PyCapsule_GetPointer(capsule, FUNCTION);
  Py_XDECREF(held->called.owner);
  free(held);
}

PyObject *function_for(const callee *called, const char *results) {
  static PyMethodDef method = {"call", AS_METHOD(make_call), METH_FASTCALL, NULL};
  PyObject *capsule;
  function *made = new_in_capsule(sizeof *made, FUNCTION, destroy_function, &capsule);
  if (!made)
    return NULL;
  made->called = *called;
  made->lacpy = find_operation("lacpy");
  Py_XINCREF(called->owner);
  for (; *results && made->result_count < MOST_RESULTS; made->result_count++) {
    const size_t length = strcspn(results, " :");
    snprintf(made->results[made->result_count].name, sizeof made->results->name, "%.*s", (int)length,
             results);
    results += length;
    made->results[made->result_count].shaped = strncmp(results, ":square", 7) == 0   ? SQUARE
                                               : strncmp(results, ":packed", 7) == 0 ? PACKED
                                                                                     : AS_USUAL;
    results += strcspn(results, " ");
    results += strspn(results, " ");
  }
  PyObject *callable = PyCFunction_New(&method, capsule);
  Py_DECREF(capsule);
  return callable;
}

PyObject *prepare(IGNORED PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
  const char *name, *results;
  if (!has_arguments(count, 2) || !PyArg_Parse(arguments[0], "s", &name) ||
      !PyArg_Parse(arguments[1], "s", &results))
    return NULL;
  const operation *found = find_operation(name);
  if (!found)
    return PyErr_Format(PyExc_ValueError, "%s is not in operations.inc", name);
  return function_for(&(callee){*found, kiln_shapes, kiln_apply, NULL}, results);
}
