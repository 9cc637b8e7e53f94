/* Finds an array's memory: by the buffer protocol on the host, and by DLPack on a device. */
#include "extension.h"

#include <string.h>

/* What a capsule named "dltensor" starts with. */
typedef struct {
  char *data;
  int32_t device_type, device, axes;
  uint8_t code, bits;
  uint16_t lanes;
  const int64_t *shape, *strides;
  uint64_t byte_offset;
} dlpack_tensor;

static const struct {
  const char *format;
  uint8_t dlpack_code, alignment;
} TYPES[] = {[KILN_F32] = {"f", 2, 4},   [KILN_F64] = {"d", 2, 8}, [KILN_C64] = {"Zf", 5, 4},
             [KILN_C128] = {"Zd", 5, 8}, [KILN_I32] = {"i", 0, 4}, [KILN_BOOL] = {"?", 6, 1}};

static void lay_densely(view *opened) {
  int64_t stride = 1;
  for (int axis = opened->axes - 1; axis >= 0; axis--) {
    opened->strides[axis] = stride;
    stride *= opened->shape[axis];
  }
}

static bool has_type(const char *format, kiln_dtype dtype) {
  const char *native_orders = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "@=<" : "@=>";
  return strcmp(format + strspn(format, native_orders), TYPES[dtype].format) == 0;
}

static bool read_buffer(kiln_dtype dtype, bool is_new, view *opened) {
  Py_buffer *buffer = &opened->buffer;
  if (PyObject_GetBuffer(opened->array, buffer, is_new ? PyBUF_STRIDED : PyBUF_RECORDS_RO) != 0)
    return false;
  const Py_ssize_t size = (Py_ssize_t)kiln_dtype_size(dtype);
  const int shift = __builtin_ctzll((uint64_t)size);
  bool is_usable = is_new || has_type(buffer->format, dtype);
  opened->data = buffer->buf;
  opened->axes = buffer->ndim;
  for (int axis = 0; axis < buffer->ndim; axis++) {
    opened->shape[axis] = buffer->shape[axis];
    opened->strides[axis] = buffer->strides[axis] >> shift;
    is_usable &= buffer->shape[axis] < 2 || (buffer->strides[axis] & (size - 1)) == 0;
  }
  opened->dtype = is_usable ? dtype : 0;
  return true;
}

/* The capsule is not consumed, so dropping it releases the tensor. */
static bool read_capsule(const place *where, kiln_dtype dtype, view *opened) {
  opened->capsule = PyObject_CallFunctionObjArgs(where->export, opened->array, NULL);
  const dlpack_tensor *tensor = opened->capsule ? PyCapsule_GetPointer(opened->capsule, "dltensor") : NULL;
  if (!tensor)
    return false;
  if (tensor->axes > MOST_AXES - 2)
    return RAISE(ValueError, "an array has %d axes, but may have %d", tensor->axes, MOST_AXES - 2);
  opened->data = tensor->data ? tensor->data + tensor->byte_offset : NULL;
  opened->axes = tensor->axes;
  for (int axis = 0; axis < tensor->axes; axis++) {
    opened->shape[axis] = tensor->shape[axis];
    opened->strides[axis] = tensor->strides ? tensor->strides[axis] : 0;
  }
  if (!tensor->strides)
    lay_densely(opened);
  const bool is_usable = tensor->code == TYPES[dtype].dlpack_code && tensor->lanes == 1 &&
                         tensor->bits == 8 * kiln_dtype_size(dtype);
  opened->dtype = is_usable ? dtype : 0;
  return true;
}

/* Takes over the reference to `array`, which may be NULL after an exception. */
static bool adopt(const place *where, PyObject *array, kiln_dtype dtype, bool is_new, view *opened) {
  opened->array = array;
  opened->buffer.obj = NULL;
  return array && (where->threads ? read_buffer(dtype, is_new, opened) : read_capsule(where, dtype, opened));
}

int64_t elements_in(const view *opened) {
  int64_t elements = 1;
  for (int axis = 0; axis < opened->axes; axis++)
    elements *= opened->shape[axis];
  return elements;
}

static bool is_ready(const view *opened, int dense_axes) {
  if (!opened->dtype || elements_in(opened) == 0)
    return opened->dtype;
  int64_t stride = 1;
  for (int axis = opened->axes - 1; axis >= 0 && axis >= opened->axes - dense_axes; axis--) {
    if (opened->shape[axis] > 1 && opened->strides[axis] != stride)
      return false;
    stride *= opened->shape[axis];
  }
  return (uintptr_t)opened->data % TYPES[opened->dtype].alignment == 0;
}

/* Copies an array that has another type, is not aligned, or has gaps in its last `dense_axes`. */
bool open_view(const place *where, PyObject *array, kiln_dtype dtype, int dense_axes, view *opened) {
  PyObject *type = PyTuple_GetItem(where->dtypes, dtype);
  if (!type || !adopt(where, Py_NewRef(array), dtype, false, opened))
    return false;
  if (is_ready(opened, dense_axes))
    return true;
  close_view(opened);
  return adopt(where, PyObject_CallFunctionObjArgs(where->convert, array, type, NULL), dtype, false,
               opened) &&
         (is_ready(opened, dense_axes) ||
          RAISE(TypeError, "an array could not be made a dense one of %S", type));
}

bool open_new_view(const place *where, const int64_t *shape, int axes, kiln_dtype dtype, view *opened) {
  PyObject *type = PyTuple_GetItem(where->dtypes, dtype), *extents = type ? PyTuple_New(axes) : NULL;
  for (int axis = 0; extents && axis < axes; axis++) {
    PyObject *extent = PyLong_FromLongLong(shape[axis]);
    if (!extent || PyTuple_SetItem(extents, axis, extent) != 0)
      Py_CLEAR(extents);
  }
  PyObject *array = extents ? PyObject_CallFunctionObjArgs(where->empty, extents, type, NULL) : NULL;
  Py_XDECREF(extents);
  return adopt(where, array, dtype, true, opened) &&
         (is_ready(opened, axes) || RAISE(TypeError, "a new array is not a dense one of %S", type));
}

void close_view(view *opened) {
  if (opened->array && opened->buffer.obj)
    PyBuffer_Release(&opened->buffer);
  Py_CLEAR(opened->capsule);
  Py_CLEAR(opened->array);
}
