/* Copies members out of an array that has any strides. */
#include "extension.h"

/* lacpy moves a column this long as it lies, and shares such columns among the threads. */
enum { COLUMN = 2048, LEAST_THREADED_COLUMNS = 16 };

static bool is_row_major(const kiln_layout *layout) {
  return layout->lanes <= 1 && (layout->cols == 1 || layout->col_stride == 1) &&
         (layout->rows == 1 || layout->row_stride == layout->cols);
}

static kiln_status copy_elements(const place *where, const kiln_registration *lacpy, char *from, char *to,
                                 int64_t count, size_t size) {
  const int64_t columns = count / COLUMN;
  size_t done = 0;
  if (lacpy && where->threads > 1 && columns >= LEAST_THREADED_COLUMNS) {
    const kiln_layout layout = kiln_colmajor(columns, COLUMN, 1);
    const kiln_status status =
        kiln_apply(where->q, lacpy, (kiln_argument[]){{from, .layout = layout}, {to, .layout = layout}});
    if (status != KILN_OK)
      return status;
    done = (size_t)columns * COLUMN * size;
  }
  return kiln_copy(where->q, to + done, from + done, (size_t)count * size - done);
}

/* `pair` is the source and the target of evenly spaced members. */
static kiln_status copy_evenly(const place *where, const kiln_registration *lacpy, const kiln_argument *pair,
                               size_t size) {
  const kiln_layout *from = &pair[0].layout;
  const int64_t elements = from->rows * from->cols;
  const bool are_alike = is_row_major(from) && is_row_major(&pair[1].layout);
  if (are_alike && (from->batch == 1 || from->batch_stride == elements))
    return copy_elements(where, lacpy, pair[0].data, pair[1].data, from->batch * elements, size);
  if (lacpy && !(are_alike && where->threads))
    return kiln_apply(where->q, lacpy, pair);
  kiln_status status = KILN_OK;
  for (int64_t i = 0; i < from->batch && status == KILN_OK; i++)
    status =
        kiln_copy(where->q, (char *)pair[1].data + i * elements * (int64_t)size,
                  (char *)pair[0].data + i * from->batch_stride * (int64_t)size, (size_t)elements * size);
  return status;
}

kiln_status gather(const place *where, const kiln_registration *lacpy, const members *from, int64_t first,
                   const kiln_argument *to) {
  const int64_t size = (int64_t)kiln_dtype_size(from->dtype);
  const int64_t row = from->shape[from->axes - 1], step = from->strides[from->axes - 1];
  kiln_status status = KILN_OK;
  for (int64_t done = 0, count; done < to->layout.batch && from->rows && from->cols && !status;
       done += count) {
    int64_t index = first + done, offset = 0;
    count = row - index % row;
    count = count < to->layout.batch - done ? count : to->layout.batch - done;
    for (int axis = from->axes - 1; axis >= 0; index /= from->shape[axis--])
      offset += index % from->shape[axis] * from->strides[axis];
    kiln_argument pair[] = {
        {from->data + offset * size, .layout = {count, from->rows, from->cols, step, from->row_stride,
                                                from->col_stride, .offsets = NULL}},
        {(char *)to->data + done * to->layout.batch_stride * size, .layout = to->layout}};
    pair[1].layout.batch = count;
    status = copy_evenly(where, lacpy, pair, (size_t)size);
  }
  return status;
}
