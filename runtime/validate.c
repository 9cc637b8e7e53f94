#include "runtime/validate.h"

#include "runtime/error.h"
#include "runtime/layout.h"
#include "runtime/overlap.h"
#include "runtime/shape_words.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Keeps every byte offset, and sums of a few, far from overflow. */
static const int64_t MAX_BYTES = INT64_C(1) << 60;

typedef struct {
  char text[256];
  size_t used;
} phrase;

static void append(phrase *words, const char *text) {
  snprintf(words->text + words->used, sizeof words->text - words->used, "%s", text);
  words->used = strlen(words->text);
}

__attribute__((cold)) static kiln_status refuse_flag(const kiln_call *call, int index) {
  const kiln_parameter *flag = parameter_of(call, index);
  phrase allowed = {"", 0};
  for (const kiln_choice *choice = flag->choices; choice->name; choice++) {
    append(&allowed, choice == flag->choices ? "KILN_" : choice[1].name ? ", KILN_" : " or KILN_");
    for (const char *letter = choice->name; *letter; letter++)
      append(&allowed, (char[]){(char)(*letter - 'a' + 'A'), 0});
  }
  return REFUSE(call_name(call), "%s is %" PRId64 ", but must be %s", flag->name,
                call->arguments[index].integer, allowed.text);
}

static const char *shape_line(const kiln_registration *variant, int index) {
  const char *const *lines = ((const kiln_variant *)variant)->shape_words;
  return lines ? lines[index] : NULL;
}

shape_phrase kiln_shape_words(const kiln_registration *variant, int index) {
  const kiln_parameter *array = &variant->parameters[index];
  shape_phrase words = {"1"};
  if (shape_line(variant, index))
    snprintf(words.text, sizeof words.text, "%s", shape_line(variant, index));
  else if (array->rank == 2)
    snprintf(words.text, sizeof words.text, "%s x %s", array->extents[0], array->extents[1]);
  else if (array->rank == 1)
    snprintf(words.text, sizeof words.text, "%s", array->extents[0]);
  return words;
}

static phrase extent_words(int64_t extent) {
  phrase words = {"usual", 0};
  if (extent != KILN_USUAL)
    snprintf(words.text, sizeof words.text, "%" PRId64, extent);
  return words;
}

/* Gives the rule, and the value of every name that it could use. */
__attribute__((cold)) static kiln_status refuse_rule(const kiln_call *call, const char *rule) {
  phrase values = {"", 0};
  for (int i = 0; i < argument_count(call); i++) {
    const kiln_parameter *parameter = parameter_of(call, i);
    const kiln_argument *argument = &call->arguments[i];
    char item[128];
    if (parameter->rank == 2 && shape_line(&call->variant->description, i))
      snprintf(item, sizeof item, "%s is %.20s x %.20s", parameter->name,
               extent_words(argument->layout.rows).text, extent_words(argument->layout.cols).text);
    else if (parameter->rank == 2)
      snprintf(item, sizeof item, "%s (%s x %s) is %.20s x %.20s", parameter->name, parameter->extents[0],
               parameter->extents[1], extent_words(argument->layout.rows).text,
               extent_words(argument->layout.cols).text);
    else if (parameter->role == KILN_FLAG)
      snprintf(item, sizeof item, "%s is %s", parameter->name,
               find_choice(parameter, argument->integer)->name);
    else if (parameter->role == KILN_SCALAR && is_integer(parameter->dtype))
      snprintf(item, sizeof item, "%s is %" PRId64, parameter->name, argument->integer);
    else if (parameter->role == KILN_SCALAR && parameter->dtype == KILN_U64)
      snprintf(item, sizeof item, "%s is %" PRIu64, parameter->name, (uint64_t)argument->integer);
    else
      continue;
    append(&values, values.used ? ", " : "");
    append(&values, item);
  }
  return REFUSE(call_name(call), "requires %s, but %s", rule, values.text);
}

static kiln_status check_lanes(const char *caller, const char *name, const kiln_layout *layout) {
  const int64_t lanes = layout->lanes;
  if (lanes < 0 || lanes > MOST_LANES || (lanes & (lanes - 1)))
    return REFUSE(caller, "%s has lanes %" PRId64 ", but that must be a power of two up to %d", name, lanes,
                  MOST_LANES);
  if (lanes > 1 && layout->offsets)
    return REFUSE(caller, "%s has lanes %" PRId64 " and offsets, but may have only one of them", name, lanes);
  if (lanes > 1 && layout->batch > lanes && layout->batch_stride == 0 && !is_empty(layout))
    return REFUSE(caller, "%s has lanes %" PRId64 " and batch_stride 0, but a shared matrix takes no lanes",
                  name, lanes);
  return KILN_OK;
}

kiln_status kiln_validate_extents(const char *caller, const char *name, const kiln_layout *layout) {
  if ((layout->batch | layout->rows | layout->cols) < 0)
    return REFUSE(caller,
                  "%s has batch %" PRId64 ", rows %" PRId64 " and cols %" PRId64 ", but none may be negative",
                  name, layout->batch, layout->rows, layout->cols);
  if ((layout->rows | layout->cols) > INT32_MAX)
    return REFUSE(caller, "%s is %" PRId64 " x %" PRId64 ", but rows and cols must be below 2^31", name,
                  layout->rows, layout->cols);
  return check_lanes(caller, name, layout);
}

kiln_status kiln_refuse_sizes(const char *caller, const char *name, const kiln_layout *layout) {
  if (!has_sizes(layout))
    return KILN_OK;
  return FAIL(KILN_UNSUPPORTED, caller, "%s has member_rows or member_cols, which this call does not take",
              name);
}

static kiln_status check_sizes(const kiln_call *call, int index) {
  const kiln_layout *layout = &call->arguments[index].layout;
  const char *name = parameter_of(call, index)->name;
  if (!has_sizes(layout) || !call->variant->sizing)
    return kiln_refuse_sizes(call_name(call), name, layout);
  if (!is_aligned(layout->member_rows, KILN_I32) || !is_aligned(layout->member_cols, KILN_I32))
    return REFUSE(call_name(call), "%s has member_rows or member_cols that are not aligned to 4 bytes", name);
  if (parameter_of(call, index)->role == KILN_IN && is_shared(layout) &&
      layout->batch > max(layout->lanes, 1) && !is_empty(layout))
    return REFUSE(call_name(call),
                  "%s has batch_stride 0, but a shared matrix takes no member_rows or member_cols", name);
  return KILN_OK;
}

kiln_status kiln_infer_shapes(kiln_call *call, bool allows_usual) {
  call->batch = -1;
  for (int i = 0; i < argument_count(call); i++) {
    const kiln_parameter *parameter = parameter_of(call, i);
    const kiln_argument *argument = &call->arguments[i];
    if (parameter->rank == 2) {
      kiln_layout given = argument->layout;
      if (allows_usual && parameter->role == KILN_OUT) {
        given.rows = given.rows == KILN_USUAL ? 0 : given.rows;
        given.cols = given.cols == KILN_USUAL ? 0 : given.cols;
      }
      TRY(kiln_validate_extents(call_name(call), parameter->name, &given));
      TRY(check_sizes(call, i));
      if (call->batch < 0)
        call->batch = argument->layout.batch;
    } else if (parameter->role == KILN_FLAG) {
      if (!find_choice(parameter, argument->integer))
        return refuse_flag(call, i);
    } else if (parameter->role == KILN_SCALAR && is_integer(parameter->dtype)) {
      if (parameter->dtype == KILN_I32 && argument->integer != (int32_t)argument->integer)
        return REFUSE(call_name(call), "%s is %" PRId64 ", which does not fit 32 bits", parameter->name,
                      argument->integer);
      if (purpose_of(parameter) != PURPOSE_BATCH_SIZE)
        continue;
      if (argument->integer < 0)
        return REFUSE(call_name(call), "batch is %" PRId64 ", but may not be negative", argument->integer);
      call->batch = argument->integer;
    }
  }
  if (call->batch < 0)
    call->batch = 1;
  const char *broken = call->variant->shapes(call->arguments, call->shapes, &call->overlay);
  return !broken ? KILN_OK : *broken ? refuse_rule(call, broken) : KILN_INVALID_ARGUMENT;
}

static bool add_span(int64_t extent, int64_t stride, int64_t limit, int64_t *span) {
  int64_t distance;
  if (__builtin_mul_overflow(extent - 1, stride, &distance) || distance > limit || distance < -limit)
    return false;
  *span += distance < 0 ? -distance : distance;
  return true;
}

/* Too small for any product or sum in is_addressable to reach its limit. A negative stride does not pass. */
static bool is_modest(const kiln_layout *layout) {
  return (uint64_t)(layout->batch | layout->rows | layout->cols) < MODEST_EXTENT &&
         has_modest_strides(layout);
}

static bool is_addressable(const kiln_layout *layout, kiln_dtype dtype) {
  const int64_t limit = MAX_BYTES >> __builtin_ctzll((uint64_t)element_bytes(dtype));
  const int64_t lanes = max(layout->lanes, 1);
  int64_t count, span = 0;
  return !__builtin_mul_overflow(layout->rows * layout->cols, layout->batch, &count) && count <= limit &&
         add_span(layout->rows, layout->row_stride, limit, &span) &&
         add_span(layout->cols, layout->col_stride, limit, &span) &&
         add_span(divide_up(layout->batch, lanes), layout->batch_stride, limit, &span) &&
         span + lanes - 1 <= limit;
}

__attribute__((cold)) static kiln_status refuse_strides(const char *caller, const char *name,
                                                        const kiln_layout *layout, const char *cause) {
  return REFUSE(caller,
                "%s is %" PRId64 " x %" PRId64 " x %" PRId64 " with batch_stride %" PRId64
                ", row_stride %" PRId64 " and col_stride %" PRId64 ": %s",
                name, layout->batch, layout->rows, layout->cols, layout->batch_stride, layout->row_stride,
                layout->col_stride, cause);
}

kiln_status kiln_validate_strides(const char *caller, const char *name, kiln_dtype dtype,
                                  const kiln_layout *layout, bool must_not_overlap) {
  if (is_empty(layout))
    return KILN_OK;
  if (!is_modest(layout) && !is_addressable(layout, dtype))
    return refuse_strides(caller, name, layout,
                          layout->row_stride == KILN_TIGHT || layout->col_stride == KILN_TIGHT
                              ? "KILN_TIGHT needs offsets, and as a plain stride it overflows"
                              : "its size overflows 2^60 bytes");
  if (must_not_overlap && kiln_layout_overlaps(layout))
    return refuse_strides(caller, name, layout, "the elements of an output may not overlap");
  return KILN_OK;
}

static kiln_status check_matrix_shape(const kiln_call *call, int index) {
  const kiln_parameter *parameter = parameter_of(call, index);
  const kiln_layout *layout = &call->arguments[index].layout;
  const kiln_shape *shape = &call->shapes[index];
  if (layout->batch != call->batch)
    return REFUSE(call_name(call), "%s has batch %" PRId64 ", but the call's batch is %" PRId64,
                  parameter->name, layout->batch, call->batch);
  if (layout->rows != shape->rows || layout->cols != shape->cols)
    return REFUSE(call_name(call),
                  "%s is %" PRId64 " x %" PRId64 ", but must be %s, which is %" PRId64 " x %" PRId64,
                  parameter->name, layout->rows, layout->cols,
                  kiln_shape_words(&call->variant->description, index).text, shape->rows, shape->cols);
  return KILN_OK;
}

/* Tight strides are checked as the bounds', and stay if they differ between members. */
static kiln_status settle_and_check_strides(kiln_call *call, int index) {
  const kiln_parameter *parameter = parameter_of(call, index);
  kiln_layout *layout = &call->arguments[index].layout;
  if (is_empty(layout)) {
    *layout = (kiln_layout){layout->batch,
                            layout->rows,
                            layout->cols,
                            0,
                            1,
                            layout->rows,
                            .member_rows = layout->member_rows,
                            .member_cols = layout->member_cols};
    return KILN_OK;
  }
  const bool has_tight_rows = layout->offsets && layout->row_stride == KILN_TIGHT,
             has_tight_cols = layout->offsets && layout->col_stride == KILN_TIGHT;
  layout->row_stride = has_tight_rows ? layout->cols : layout->row_stride;
  layout->col_stride = has_tight_cols ? layout->rows : layout->col_stride;
  settle_strides(layout);
  TRY(kiln_validate_strides(call_name(call), parameter->name, parameter->dtype, layout,
                            parameter->rank == 2 && parameter->role != KILN_IN));
  if (has_sizes(layout)) {
    layout->row_stride = has_tight_rows ? KILN_TIGHT : layout->row_stride;
    layout->col_stride = has_tight_cols ? KILN_TIGHT : layout->col_stride;
  }
  return KILN_OK;
}

kiln_status kiln_validate_layouts(kiln_call *call) {
  TRY(kiln_infer_shapes(call, false));
  for (int i = argument_count(call); i < slot_count(call); i++)
    call->arguments[i] = scratch_argument(&call->shapes[i]);
  for (int i = 0; i < argument_count(call); i++) {
    const kiln_parameter *parameter = parameter_of(call, i);
    if (!is_array(parameter))
      continue;
    kiln_layout *layout = &call->arguments[i].layout;
    const int64_t length = call->shapes[i].rows;
    if (parameter->optional && (parameter->rank == 2 ? is_absent(layout) : !call->arguments[i].data)) {
      *layout = (kiln_layout){0};
      call->shapes[i] = (kiln_shape){0};
    } else if (parameter->rank == 2) {
      TRY(check_matrix_shape(call, i));
    } else if (length < 0) {
      return REFUSE(call_name(call), "%s would have %s = %" PRId64 " elements", parameter->name,
                    kiln_shape_words(&call->variant->description, i).text, length);
    } else {
      const int64_t batch_stride = is_given_once(parameter, call->arguments) ? 0 : length;
      *layout = (kiln_layout){call->batch, length, 1, batch_stride, 1, 0, .offsets = NULL};
    }

    TRY(settle_and_check_strides(call, i));
  }
  return KILN_OK;
}

kiln_status kiln_validate_pointers(const kiln_call *call) {
  for (int i = 0; i < argument_count(call); i++) {
    const kiln_parameter *parameter = parameter_of(call, i);
    const kiln_argument *array = &call->arguments[i];
    if (!is_array(parameter) || is_empty(&array->layout))
      continue;
    if (!array->data)
      return REFUSE(call_name(call), "%s is NULL, but has elements", parameter->name);
    if (!is_aligned(array->data, parameter->dtype))
      return REFUSE(call_name(call), "%s is at %p, but must be aligned to %d bytes", parameter->name,
                    array->data, alignment_of(parameter->dtype));
  }
  return kiln_refuse_overlaps(call);
}
