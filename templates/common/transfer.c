/* Carries out the moves that runtime/host/transfer.c plans. Built for each precision and instruction set. */
#include "runtime/host/transfer.h"
#include "common/native.h"

#ifndef ONE_LANE
#include "common/chunk.h"
#endif

/* The members that one vector holds, and where that vector's first element is in the tray. */
typedef struct {
  int64_t first, count;
  char *lanes;
} slice;

/* Offsets count reals, or integers. */
LANE_FN T_REAL read_one(const kiln_move *move, int64_t offset) {
  return move->integers ? (T_REAL)((const int32_t *)move->data)[offset]
                        : ((const T_REAL *)move->data)[offset];
}

LANE_FN void write_one(const kiln_move *move, int64_t offset, T_REAL x) {
  if (move->integers)
    ((int32_t *)move->data)[offset] = (int32_t)x;
  else
    ((T_REAL *)move->data)[offset] = x;
}

LANE_FN int64_t lane_start(const kiln_move *move, slice members, int lane) {
  return member_start(move->layout, members.first + min(lane, members.count - 1)) * move->reals;
}

/* For any layout: one number at a time. */
LANE_FN void move_elements(const kiln_move *given, slice members, bool storing) {
  const kiln_move move = *given;
  const kiln_layout layout = *move.layout;
  const int64_t stride = layout.row_stride * move.reals, real_step = (int64_t)WIDTH * move.vectors;
  for (int lane = 0; lane < (storing ? members.count : WIDTH); lane++) {
    const int64_t start = lane_start(&move, members, lane);
    for (int64_t j = 0; j < layout.cols; j++) {
      const row_range rows = rows_in_part(move.part, j, layout.rows, layout.cols);
      for (int part = 0; part < move.reals; part++) {
        const int64_t column = start + j * layout.col_stride * move.reals + part;
        T_REAL *ours =
            (T_REAL *)(members.lanes + move.start) + (j * move.col_step * move.reals + part) * real_step;
        for (int64_t i = rows.begin; i < rows.end; i++)
          if (storing)
            write_one(&move, column + i * stride, ours[i * move.reals * real_step + lane]);
          else
            ours[i * move.reals * real_step + lane] = read_one(&move, column + i * stride);
      }
    }
  }
}

#ifndef ONE_LANE
enum {
  KINDS = MASKED_MOVES ? 1
          : WIDTH == 8 ? 4
          : WIDTH == 4 ? 3
                       : 2,
  CHUNK_LINES = (sizeof(native) * WIDTH + CACHE_LINE - 1) / CACHE_LINE, /* of all a slice's members */
  PREFETCH_DISTANCE = 2048
};

LANE_FN void prefetch_lines(const char *from, int64_t count) {
  unrolled_for (int64_t line = 0; line < count; line++)
    __builtin_prefetch(from + line * CACHE_LINE);
}

/* Moves one element of members that are neighbours in memory, which needs no transposition. */
LANE_FN void move_neighbours(char *theirs, native *ours, int vectors, int reals, bool integers,
                             bool storing) {
  native rows[2];
  unrolled_for (ptrdiff_t i = 0; i < reals; i++)
    rows[i] = storing ? ours[i * vectors] : read_vector(theirs + i * sizeof(native), WHOLE_VECTOR, integers);
  if (reals == 2 && storing)
    zip_rows(rows, WIDTH);
  else if (reals == 2)
    unzip_rows(rows, WIDTH);
  unrolled_for (ptrdiff_t i = 0; i < reals; i++)
    if (storing)
      write_vector(theirs + i * sizeof(native), WHOLE_VECTOR, integers, rows[i]);
    else
      ours[i * vectors] = rows[i];
}

/* Walks over the places of a tray's slices. A bundle has one, or two side by side. */
typedef struct {
  char *lanes;
  int64_t step, two_steps;
} tray_walk;

LANE_FN tray_walk walk_from(const kiln_move *move, char *tray) {
  return move->vectors == 2 ? (tray_walk){tray, sizeof(native), move->bundle_bytes}
                            : (tray_walk){tray, move->bundle_bytes, 2 * move->bundle_bytes};
}

LANE_FN void advance(tray_walk *walk) {
  walk->lanes += walk->step;
  walk->step = walk->two_steps - walk->step;
}

/* Moves `count` slices, whose members make one run in memory for each element. */
LANE_FN void move_runs(const kiln_move *move, int64_t first, int count, tray_walk walk, int reals,
                       bool integers, bool storing) {
  const kiln_layout *layout = move->layout;
  const int vectors = move->vectors;
  const int64_t bytes = unit_bytes(integers) * reals, run_bytes = bytes * WIDTH * count;
  const int64_t their_step = layout->row_stride * bytes, our_step = (int64_t)sizeof(native) * reals * vectors;
  const bool prefetches = !storing && !integers && move->prefetches;
  const int64_t start = member_start(layout, first);
  for (int64_t j = 0; j < layout->cols; j++) {
    const row_range rows = rows_in_part(move->part, j, layout->rows, layout->cols);
    char *theirs = (char *)move->data + (start + j * layout->col_stride) * bytes + rows.begin * their_step;
    char *ours = walk.lanes + (rows.begin + j * move->col_step) * our_step;
    for (int64_t i = rows.begin; i < rows.end; i++, theirs += their_step, ours += our_step) {
      if (prefetches)
        prefetch_lines(theirs + run_bytes, run_bytes / CACHE_LINE);
      unrolled_for (int64_t index = 0; index < count; index++)
        move_neighbours(theirs + index * WIDTH * bytes,
                        (native *)(ours + index / 2 * walk.two_steps + index % 2 * walk.step), vectors, reals,
                        integers, storing);
    }
  }
}

LANE_FN void move_interleaved(const kiln_move *move, int64_t first, int64_t slices, char *tray, int reals,
                              bool integers, bool storing) {
  tray_walk walk = walk_from(move, tray + move->start);
  const int64_t end = first + slices * WIDTH, run_members = (int64_t)RUN_SLICES * WIDTH;
  const bool has_runs = !is_packed(move->layout);
  for (; has_runs && first + run_members <= end;
       first += run_members, walk.lanes += RUN_SLICES / 2 * walk.two_steps)
    move_runs(move, first, RUN_SLICES, walk, reals, integers, storing);
  for (; first < end; first += WIDTH, advance(&walk))
    move_runs(move, first, 1, walk, reals, integers, storing);
}

/* `ahead`, unless it is NULL, runs through memory that a later slice will need. */
LANE_FN void move_chunks(const kiln_move *move, addresses members, char *lanes, const char *ahead,
                         bool integers, bool storing) {
  unrolled_for (int kind = 0; kind < KINDS; kind++)
    for (const char *next = move->chunks[kind], *end = move->chunks[kind + 1]; next != end;
         next += chunk_bytes(WIDTH)) {
      if (ahead) {
        prefetch_lines(ahead, CHUNK_LINES);
        if (move->chunk_share > CHUNK_LINES * CACHE_LINE) /* as in a triangle */
          prefetch_lines(ahead + (ptrdiff_t)CHUNK_LINES * CACHE_LINE, CHUNK_LINES);
        ahead += move->chunk_share;
      }
      move_chunk((const kiln_chunk *)next, WIDTH >> kind, members, lanes, integers, storing);
    }
}

LANE_FN void move_strided(const kiln_move *move, int64_t first, int64_t slices, char *tray, bool integers,
                          bool storing) {
  const int64_t stride = move->layout->batch_stride * move->reals * unit_bytes(integers);
  const int64_t distance = max(PREFETCH_DISTANCE, WIDTH * stride);
  const bool prefetches = !storing && !integers && move->prefetches;
  addresses members = {(char *)move->data + first * stride, stride, NULL};
  for (tray_walk walk = walk_from(move, tray); slices > 0;
       slices--, members.first += WIDTH * stride, advance(&walk))
    move_chunks(move, members, walk.lanes, prefetches ? members.first + distance : NULL, integers, storing);
}

/* Prefetches scattered members a share at a time, as a burst of requests would stall the loads. */
LANE_FN void load_chunks_and_prefetch(const kiln_move *move, addresses members, char *lanes,
                                      const int64_t *later) {
  const int64_t bytes = move->reals * unit_bytes(false);
  const char *ahead = (const char *)move->data;
  unrolled_for (int kind = 0; kind < KINDS; kind++)
    for (const char *next = move->chunks[kind], *end = move->chunks[kind + 1]; next != end;
         next += chunk_bytes(WIDTH)) {
      const kiln_chunk *chunk = (const kiln_chunk *)next;
      unrolled_for (int lane = 0; lane < WIDTH; lane++)
        __builtin_prefetch(ahead + later[lane] * bytes + chunk->offset * unit_bytes(false));
      move_chunk(chunk, WIDTH >> kind, members, lanes, false, false);
    }
}

LANE_FN void move_by_offsets(const kiln_move *move, int64_t first, int64_t slices, char *tray, bool storing) {
  const int64_t *offsets = move->layout->offsets, bytes = move->reals * unit_bytes(false);
  for (tray_walk walk = walk_from(move, tray); slices > 0; slices--, first += WIDTH, advance(&walk)) {
    char *starts[WIDTH];
    unrolled_for (int lane = 0; lane < WIDTH; lane++)
      starts[lane] = (char *)move->data + offsets[first + lane] * bytes;
    const int64_t later = first + 2 * (int64_t)WIDTH;
    if (!storing && move->prefetches && later + WIDTH <= move->layout->batch)
      load_chunks_and_prefetch(move, (addresses){NULL, 0, starts}, walk.lanes, offsets + later);
    else
      move_chunks(move, (addresses){NULL, 0, starts}, walk.lanes, NULL, false, storing);
  }
}

/* Lanes left over hold the last member again, so storing them writes the same bits to the same place. */
LANE_FN void move_scattered(const kiln_move *move, slice members, bool integers, bool storing) {
  char *starts[WIDTH];
  for (int lane = 0; lane < WIDTH; lane++)
    starts[lane] = (char *)move->data + lane_start(move, members, lane) * unit_bytes(integers);
  move_chunks(move, (addresses){NULL, 0, starts}, members.lanes, NULL, integers, storing);
}

/* Returns how many slices it could move in one of the fast ways. */
LANE_FN int64_t move_whole_slices(const kiln_move *move, int64_t first, int64_t slices, char *tray,
                                  bool integers, bool storing) {
  if (move->method == MOVE_INTERLEAVED && !integers && move->reals == 2)
    move_interleaved(move, first, slices, tray, 2, false, storing);
  else if (move->method == MOVE_INTERLEAVED)
    move_interleaved(move, first, slices, tray, 1, integers, storing);
  else if (move->method == MOVE_CHUNKS && !move->layout->offsets)
    move_strided(move, first, slices, tray, integers, storing);
  else if (move->method == MOVE_CHUNKS && !integers)
    move_by_offsets(move, first, slices, tray, storing);
  else
    return 0;
  return slices;
}

LANE_FN void move_tray(const kiln_move *move, int64_t first, int64_t count, char *tray, bool integers,
                       bool storing) {
  /* A bundle's second vector is loaded even if it has no member, so that its lanes hold ordinary numbers. */
  const int pairs = move->vectors - 1;
  const int64_t needed = divide_up(count, WIDTH), slices = storing ? needed : needed + (needed & pairs);
  for (int64_t index = move_whole_slices(move, first, count / WIDTH, tray, integers, storing); index < slices;
       index++) {
    const int64_t done = min(index * WIDTH, count - 1);
    const slice members = {first + done, min(WIDTH, count - done),
                           tray + (index >> pairs) * move->bundle_bytes +
                               (index & pairs) * (int64_t)sizeof(native)};
    if (move->method == MOVE_CHUNKS)
      move_scattered(move, members, integers, storing);
    else
      move_elements(move, members, storing);
  }
}
#else
LANE_FN void move_tray(const kiln_move *move, int64_t first, int64_t count, char *tray,
                       __attribute__((unused)) bool integers, bool storing) {
  for (int64_t i = 0; i < count; i++)
    move_elements(move, (slice){first + i, 1, tray + i * move->bundle_bytes}, storing);
}
#endif

static void load(const kiln_move *move, int64_t first, int64_t count, char *tray) {
  if (move->integers)
    move_tray(move, first, count, tray, true, false);
  else
    move_tray(move, first, count, tray, false, false);
}

static void store(const kiln_move *move, int64_t first, int64_t count, char *tray) {
  if (move->integers)
    move_tray(move, first, count, tray, true, true);
  else
    move_tray(move, first, count, tray, false, true);
}

const kiln_transfer ISA_SYMBOL(T_FN(transfer)) = {WIDTH, sizeof(native), MASKED_MOVES, load, store};
