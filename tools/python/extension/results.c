/* Passes over results that NumPy would take microseconds to start. */
#include "extension.h"

#include <string.h>

static PyObject *first_nonzero(const int32_t *info, int64_t count) {
  int32_t any = 0;
  for (int64_t i = 0; i < count; i++)
    any |= info[i];
  for (int64_t i = 0; any && i < count; i++)
    if (info[i])
      return Py_BuildValue("Li", (long long)i, info[i]);
  Py_RETURN_NONE;
}

static PyObject *first_nonzero_on_device(kiln_queue *q, const void *info, int64_t count) {
  int32_t *copy = calloc((size_t)count + 1, sizeof *copy);
  if (!copy)
    return PyErr_NoMemory();
  PyThreadState *thread = PyEval_SaveThread();
  kiln_status status = kiln_copy(q, copy, info, (size_t)count * sizeof *copy);
  status = status == KILN_OK ? kiln_sync(q) : status;
  PyEval_RestoreThread(thread);
  PyObject *found = succeeded(status) ? first_nonzero(copy, count) : NULL;
  free(copy);
  return found;
}

PyObject *first_failure(IGNORED PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
  place where;
  view info;
  start_closed(&info);
  PyObject *found = NULL;
  if (has_arguments(count, 2) && read_place(arguments[0], &where) &&
      open_view(&where, arguments[1], KILN_I32, MOST_AXES, &info))
    found = where.threads ? first_nonzero((const int32_t *)info.data, elements_in(&info))
                          : first_nonzero_on_device(where.q, info.data, elements_in(&info));
  close_view(&info);
  return found;
}

/* Inlined for each size, as a call of memset for each short row would take longer than the factorisation. */
static inline void clear_triangles(const Py_buffer *array, bool keeps_upper, size_t size) {
  const Py_ssize_t rows = array->shape[array->ndim - 2], cols = array->shape[array->ndim - 1];
  const size_t row_bytes = (size_t)cols * size;
  for (char *member = array->buf; member < (char *)array->buf + array->len;
       member += (size_t)rows * row_bytes)
    for (Py_ssize_t j = 0; j < cols; j++)
      for (Py_ssize_t i = keeps_upper ? j + 1 : 0; i < (keeps_upper || j > rows ? rows : j); i++)
        memset(member + (size_t)i * row_bytes + (size_t)j * size, 0, size);
}

PyObject *keep_triangle(IGNORED PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
  Py_buffer array;
  if (!has_arguments(count, 2) || PyObject_GetBuffer(arguments[0], &array, PyBUF_CONTIG) != 0)
    return NULL;
  const bool keeps_upper = arguments[1] == Py_True;
  const bool is_valid =
      array.ndim >= 2 && (array.itemsize == 4 || array.itemsize == 8 || array.itemsize == 16);
  PyThreadState *thread = PyEval_SaveThread();
  if (is_valid && array.itemsize == 4)
    clear_triangles(&array, keeps_upper, 4);
  else if (is_valid && array.itemsize == 8)
    clear_triangles(&array, keeps_upper, 8);
  else if (is_valid)
    clear_triangles(&array, keeps_upper, 16);
  PyEval_RestoreThread(thread);
  PyBuffer_Release(&array);
  return is_valid ? Py_NewRef(arguments[0]) : PyErr_Format(PyExc_ValueError, "this is no array of matrices");
}
