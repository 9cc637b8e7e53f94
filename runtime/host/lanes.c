#include "runtime/host/lanes.h"

#include "runtime/error.h"
#include "runtime/host/in_place.h"
#include "runtime/host/scratch.h"
#include "runtime/host/task.h"
#include "runtime/queue.h"

enum {
  TRAY_BYTES = 16384,         /* tiny bundles are moved several at a time, within the first-level cache */
  MAX_RUN_BYTES = 1 << 20,    /* a tray grows this far to hold a whole run of an interleaved array */
  MAX_LANE_ELEMENTS = 1 << 24 /* integers travel as reals, and a float counts exactly this far */
};

typedef struct {
  kiln_task task;
  const kiln_lane_kernel *kernel;
  kiln_lane_frame frame;
  int64_t tray_bundles, tray_bytes;
  unsigned in_place; /* a bit for each array on which the kernel works in the caller's memory */
} lane_task;

static kiln_move move_of(const lane_task *lanes, int index, kiln_part part) {
  const kiln_call *call = lanes->task.call;
  const kiln_dtype dtype = parameter_of(call, index)->dtype;
  return (kiln_move){.data = call->arguments[index].data,
                     .layout = &call->arguments[index].layout,
                     .part = part,
                     .reals = is_complex(dtype) ? 2 : 1,
                     .integers = is_integer(dtype),
                     .start = lanes->frame.places[index].start,
                     .col_step = lanes->frame.places[index].col_step,
                     .bundle_bytes = lanes->frame.bundle_bytes,
                     .vectors = lanes->kernel->vectors};
}

/* Plans the tray's loads and stores, with their tables at `tables`. */
static void plan_moves(const lane_task *lanes, unsigned in_place, kiln_move *loads, kiln_move *stores,
                       char *tables) {
  const kiln_call *call = lanes->task.call;
  const kiln_transfer *transfer = lanes->kernel->transfer;
  for (int i = 0; i < argument_count(call); i++) {
    const kiln_shape *shape = &call->shapes[i];
    loads[i].part = stores[i].part = KILN_PART_NONE;
    if (shape->rows == 0 || shape->cols == 0 || has_bit(in_place, i))
      continue;
    if (shape->reads) {
      loads[i] = move_of(lanes, i, shape->reads);
      tables += kiln_plan_move(&loads[i], transfer, tables);
    }
    if (shape->writes == shape->reads) {
      stores[i] = loads[i];
    } else if (shape->writes) {
      stores[i] = move_of(lanes, i, shape->writes);
      tables += kiln_plan_move(&stores[i], transfer, tables);
    }
  }
}

/* Describes the caller's arrays in the frame. Returns whether their bundles lie at equal distances. */
static bool adopt_strides(const lane_task *lanes, kiln_lane_frame *frame) {
  const int64_t width = lanes->task.grain;
  bool is_even = true;
  for (unsigned rest = lanes->in_place; rest; rest &= rest - 1) {
    const int i = __builtin_ctz(rest);
    const kiln_layout *layout = &frame->arguments[i].layout;
    frame->places[i].row_step = layout->row_stride / width;
    frame->places[i].col_step = layout->col_stride / width;
    if (layout->batch > width)
      frame->places[i].drift =
          member_start(layout, width) * bytes_in_real(lanes->kernel) - frame->bundle_bytes;
    is_even &= layout->lanes <= width;
  }
  return is_even;
}

/* Runs a tray's bundles, `at_once` at a time, with the frame's places led to the caller's arrays. */
static void run_in_place(const lane_task *lanes, kiln_lane_frame *frame, int64_t first, int64_t end,
                         int64_t at_once) {
  const int64_t real_bytes = bytes_in_real(lanes->kernel);
  char *tray = frame->bundle;
  for (int64_t member = first; member < end; member += at_once * lanes->task.grain) {
    for (unsigned rest = lanes->in_place; rest; rest &= rest - 1) {
      const int i = __builtin_ctz(rest);
      const kiln_argument *array = &frame->arguments[i];
      const char *theirs = (const char *)array->data + member_start(&array->layout, member) * real_bytes;
      /* As numbers, since the two are not in one object. */
      frame->places[i].start = (int64_t)((uintptr_t)theirs - (uintptr_t)frame->bundle);
    }
    lanes->kernel->run(frame, at_once);
    frame->bundle += at_once * frame->bundle_bytes;
  }
  frame->bundle = tray;
}

static void run_trays(const lane_task *lanes, unsigned in_place, int64_t first, int64_t end, char *scratch) {
  const kiln_task *task = &lanes->task;
  const kiln_lane_kernel *kernel = lanes->kernel;
  const int count = argument_count(task->call);
  const int64_t tray_members = lanes->tray_bundles * task->grain;
  kiln_lane_frame frame = lanes->frame;
  frame.bundle = scratch;
  kiln_move loads[KILN_MAX_PARAMETERS], stores[KILN_MAX_PARAMETERS];
  const bool is_even = in_place && adopt_strides(lanes, &frame);
  plan_moves(lanes, in_place, loads, stores, scratch + lanes->tray_bytes);

  for (int64_t member = first; member < end; member += tray_members) {
    const int64_t members = min(tray_members, end - member);
    for (int i = 0; i < count; i++) /* a shared input stays from the first tray on */
      if (loads[i].part && (member == first || !is_shared(loads[i].layout)))
        kernel->transfer->load(&loads[i], member, members, scratch);
    const int64_t bundles = members == tray_members ? lanes->tray_bundles : divide_up(members, task->grain);
    if (in_place)
      run_in_place(lanes, &frame, member, member + members, is_even ? bundles : 1);
    else
      kernel->run(&frame, bundles);
    for (int i = 0; i < count; i++)
      if (stores[i].part)
        kernel->transfer->store(&stores[i], member, members, scratch);
  }
}

/* A last bundle that is not full is moved, so that the spare places of its pack are not touched. */
static void run_share(const kiln_task *task, int64_t first, int64_t end, char *scratch) {
  const lane_task *lanes = (const lane_task *)task;
  const int64_t rest = lanes->in_place ? end & -task->grain : first;
  if (first < rest)
    run_trays(lanes, lanes->in_place, first, rest, scratch);
  if (rest < end)
    run_trays(lanes, 0, rest, end, scratch);
}

/* Places an array at the tray's end, and adds the room for its moves' tables to the scratch. */
static void place_array(lane_task *lanes, int index) {
  const kiln_call *call = lanes->task.call;
  const kiln_transfer *transfer = lanes->kernel->transfer;
  const kiln_shape *shape = &call->shapes[index];
  /* Columns a multiple of 512 bytes apart would crowd into few cache sets. */
  const int64_t col_step = shape->rows + (shape->rows > 8 && shape->rows % 8 == 0);
  const int reals = is_complex(parameter_of(call, index)->dtype) ? 2 : 1;
  lanes->frame.places[index] =
      (kiln_lane_place){.start = lanes->tray_bytes, .row_step = 1, .col_step = col_step};
  if (index != call->overlay.input)
    lanes->tray_bytes += col_step * shape->cols * reals * transfer->vector_bytes * lanes->kernel->vectors;
  if (index < argument_count(call)) /* scratch arrays are never moved */
    lanes->task.scratch_bytes += 2 * kiln_move_table_bytes(shape, reals, transfer);
}

/* Places each array in a bundle, after one spare element. Those that stay with the caller need room only for
   a last bundle, which is alone in its tray, so they lie past the bundle's end. */
static kiln_status lay_out_bundle(lane_task *lanes) {
  const kiln_call *call = lanes->task.call;
  lanes->tray_bytes = (int64_t)lanes->kernel->transfer->vector_bytes * lanes->kernel->vectors;
  for (int i = 0; i < slot_count(call); i++) {
    lanes->frame.places[i] = (kiln_lane_place){0};
    if (!is_array(parameter_of(call, i)))
      continue;
    if (call->shapes[i].rows * call->shapes[i].cols > MAX_LANE_ELEMENTS)
      return FAIL(KILN_UNSUPPORTED, call_name(call), "%s has more than 2^24 elements in a matrix",
                  parameter_of(call, i)->name);
    if (!has_bit(lanes->in_place, i))
      place_array(lanes, i);
  }
  lanes->frame.bundle_bytes = lanes->tray_bytes;
  for (unsigned rest = lanes->in_place; rest; rest &= rest - 1)
    place_array(lanes, __builtin_ctz(rest));
  if (call->overlay.input >= 0)
    lanes->frame.places[call->overlay.input] = lanes->frame.places[call->overlay.output];
  return KILN_OK;
}

static bool moves_interleaved_matrix(const lane_task *lanes) {
  const kiln_call *call = lanes->task.call;
  for (int i = 0; i < argument_count(call); i++)
    if (call->shapes[i].rows * call->shapes[i].cols > 1 && call->arguments[i].layout.batch_stride == 1 &&
        !has_bit(lanes->in_place, i))
      return true;
  return false;
}

static int64_t bundles_in_tray(const lane_task *lanes) {
  const kiln_call *call = lanes->task.call;
  if (call->batch <= lanes->task.grain)
    return 1;
  const int64_t fitting = TRAY_BYTES / lanes->frame.bundle_bytes, run = RUN_SLICES / lanes->kernel->vectors;
  if (fitting >= run)
    return fitting / run * run;
  return moves_interleaved_matrix(lanes) && run * lanes->frame.bundle_bytes <= MAX_RUN_BYTES
             ? run
             : max(1, fitting);
}

kiln_status kiln_run_lanes(const kiln_call *call, const kiln_lane_kernel *kernel) {
  const int width = kernel->transfer->width;

  lane_task lanes;
  lanes.in_place = kiln_arrays_in_place(call, kernel);
  if (!lanes.in_place && kernel->unpaired) {
    lanes.in_place = kiln_arrays_in_place(call, kernel->unpaired);
    kernel = lanes.in_place ? kernel->unpaired : kernel;
  }
  lanes.task = (kiln_task){.call = call, .run = run_share, .grain = (int64_t)width * kernel->vectors};
  lanes.kernel = kernel;
  lanes.frame.arguments = call->arguments;
  TRY(lay_out_bundle(&lanes));
  lanes.tray_bundles = bundles_in_tray(&lanes);
  lanes.tray_bytes = max(lanes.tray_bytes, lanes.tray_bundles * lanes.frame.bundle_bytes);
  lanes.task.scratch_bytes += (size_t)lanes.tray_bytes;
  lanes.task.member_cost = 2 * kiln_member_work(call) >> __builtin_ctz((unsigned)width);
  return run_or_measure(&lanes.task);
}
