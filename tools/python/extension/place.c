/* Queues, and Kiln's statuses as exceptions. */
#include "extension.h"

#ifdef _OPENMP
#include <omp.h>
#else
static int omp_get_max_threads(void) { return 1; }
#endif

static const char QUEUE[] = "kiln.queue";

typedef struct {
  kiln_queue *q;
  bool is_host;
  int threads; /* 0 for OpenMP's default */
} queue;

bool succeeded(kiln_status status) {
  if (status == KILN_OK)
    return true;
  PyErr_SetString(status == KILN_INVALID_ARGUMENT ? PyExc_ValueError
                  : status == KILN_UNSUPPORTED    ? PyExc_NotImplementedError
                  : status == KILN_OUT_OF_MEMORY  ? PyExc_MemoryError
                                                  : PyExc_RuntimeError,
                  kiln_last_error());
  return false;
}

bool has_arguments(Py_ssize_t count, Py_ssize_t least) {
  return count >= least || RAISE(TypeError, "there are %zd arguments, but must be %zd", count, least);
}

void *new_in_capsule(size_t bytes, const char *name, PyCapsule_Destructor destroy, PyObject **capsule) {
  void *memory = calloc(1, bytes);
  *capsule = memory ? PyCapsule_New(memory, name, destroy) : PyErr_NoMemory();
  if (*capsule)
    return memory;
  free(memory);
  return NULL;
}

/* Only close_queue ends a device's queue, as its stream may be gone by now. */
static void destroy_queue(PyObject *capsule) {
  queue *held = PyCapsule_GetPointer(capsule, QUEUE);
  kiln_queue_destroy(held->is_host ? held->q : NULL);
  free(held);
}

static PyObject *capsule_of(queue made) {
  PyObject *capsule;
  queue *held = new_in_capsule(sizeof *held, QUEUE, destroy_queue, &capsule);
  if (held)
    *held = made;
  else
    kiln_queue_destroy(made.q);
  return capsule;
}

PyObject *host_queue(IGNORED PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
  queue made = {.is_host = true};
  if (!has_arguments(count, 1) || !PyArg_Parse(arguments[0], "i", &made.threads))
    return NULL;
  return succeeded(kiln_queue_host(&made.q, made.threads)) ? capsule_of(made) : NULL;
}

PyObject *device_queue(IGNORED PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
  queue made = {.is_host = false};
  int device;
  if (!has_arguments(count, 2) || !PyArg_Parse(arguments[0], "i", &device))
    return NULL;
  void *stream = PyLong_AsVoidPtr(arguments[1]);
  return !PyErr_Occurred() && succeeded(kiln_queue_device(&made.q, device, stream)) ? capsule_of(made) : NULL;
}

PyObject *close_queue(IGNORED PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
  queue *held = has_arguments(count, 1) ? PyCapsule_GetPointer(arguments[0], QUEUE) : NULL;
  if (!held)
    return NULL;
  kiln_queue *q = held->q;
  held->q = NULL;
  PyThreadState *thread = PyEval_SaveThread();
  kiln_queue_destroy(q);
  PyEval_RestoreThread(thread);
  Py_RETURN_NONE;
}

bool read_place(PyObject *hooks, place *where) {
  if (!PyTuple_Check(hooks) || PyTuple_Size(hooks) != 5)
    return RAISE(TypeError, "the hooks must be a tuple of five");
  const queue *held = PyCapsule_GetPointer(PyTuple_GetItem(hooks, 0), QUEUE);
  if (!held)
    return false;
  *where = (place){.q = held->q,
                   .threads = held->is_host && !held->threads ? omp_get_max_threads() : held->threads,
                   .empty = PyTuple_GetItem(hooks, 1),
                   .convert = PyTuple_GetItem(hooks, 2),
                   .export = PyTuple_GetItem(hooks, 3),
                   .dtypes = PyTuple_GetItem(hooks, 4)};
  return true;
}

PyObject *thread_count(IGNORED PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
  place where;
  return has_arguments(count, 1) && read_place(arguments[0], &where) ? PyLong_FromLong(where.threads) : NULL;
}

PyObject *wait_for(IGNORED PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
  place where;
  if (!has_arguments(count, 1) || !read_place(arguments[0], &where))
    return NULL;
  PyThreadState *thread = PyEval_SaveThread();
  const kiln_status status = kiln_sync(where.q);
  PyEval_RestoreThread(thread);
  return succeeded(status) ? Py_NewRef(Py_None) : NULL;
}
