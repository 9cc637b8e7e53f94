#include "tools/benchmark/syevd.h"

#include <stdlib.h>

typedef const void *in;
typedef void *out;

typedef struct {
  char *elements, *reals, *integers;
  int length; /* of each */
} syevd_workspace;

/* Ample for any block size. It is kept, so that allocating it is not timed. */
static syevd_workspace workspace_for(const array *a) {
  static syevd_workspace kept;
  const int length = 2 * a->stride + 256 * (a->rows + 32);
  if (length > kept.length) {
    const size_t bytes = (size_t)length * kiln_dtype_size(KILN_C128);
    free(kept.elements);
    char *memory = allocate(3, bytes);
    kept = (syevd_workspace){memory, memory + bytes, memory + 2 * bytes, length};
  }
  return kept;
}

void syevd_loop(const job *work) {
  typedef void syevd(in, in, in, out, in, out, out, in, out, in, out, size_t, size_t);
  typedef void heevd(in, in, in, out, in, out, out, in, out, in, out, in, out, size_t, size_t);
  const array *a = &work->arrays[0], *w = &work->arrays[1], *info = &work->arrays[2];
  const syevd_workspace room = workspace_for(a);
  for (int i = 0; i < work->batch; i++)
    if (dtype_is_complex(work->dtype))
      ((heevd *)work->callee)("V", "L", &a->rows, member(a, i), &a->rows, member(w, i), room.elements,
                              &room.length, room.reals, &room.length, room.integers, &room.length,
                              member(info, i), 1, 1);
    else
      ((syevd *)work->callee)("V", "L", &a->rows, member(a, i), &a->rows, member(w, i), room.elements,
                              &room.length, room.integers, &room.length, member(info, i), 1, 1);
}

void syev_loop(const job *work) {
  typedef void syev(in, in, in, out, in, out, out, in, out, size_t, size_t);
  typedef void heev(in, in, in, out, in, out, out, in, out, out, size_t, size_t);
  const array *a = &work->arrays[0], *w = &work->arrays[1], *info = &work->arrays[2];
  const syevd_workspace room = workspace_for(a);
  for (int i = 0; i < work->batch; i++)
    if (dtype_is_complex(work->dtype))
      ((heev *)work->callee)("V", "L", &a->rows, member(a, i), &a->rows, member(w, i), room.elements,
                             &room.length, room.reals, member(info, i), 1, 1);
    else
      ((syev *)work->callee)("V", "L", &a->rows, member(a, i), &a->rows, member(w, i), room.elements,
                             &room.length, member(info, i), 1, 1);
}

static const int FIRST_TYPE = 1;

void sygvd_loop(const job *work) {
  typedef void sygvd(in, in, in, in, out, in, out, in, out, out, in, out, in, out, size_t, size_t);
  typedef void hegvd(in, in, in, in, out, in, out, in, out, out, in, out, in, out, in, out, size_t, size_t);
  const array *a = &work->arrays[0], *b = &work->arrays[1], *w = &work->arrays[2], *info = &work->arrays[3];
  const syevd_workspace room = workspace_for(a);
  for (int i = 0; i < work->batch; i++)
    if (dtype_is_complex(work->dtype))
      ((hegvd *)work->callee)(&FIRST_TYPE, "V", "L", &a->rows, member(a, i), &a->rows, member(b, i), &a->rows,
                              member(w, i), room.elements, &room.length, room.reals, &room.length,
                              room.integers, &room.length, member(info, i), 1, 1);
    else
      ((sygvd *)work->callee)(&FIRST_TYPE, "V", "L", &a->rows, member(a, i), &a->rows, member(b, i), &a->rows,
                              member(w, i), room.elements, &room.length, room.integers, &room.length,
                              member(info, i), 1, 1);
}

void sygv_loop(const job *work) {
  typedef void sygv(in, in, in, in, out, in, out, in, out, out, in, out, size_t, size_t);
  typedef void hegv(in, in, in, in, out, in, out, in, out, out, in, out, out, size_t, size_t);
  const array *a = &work->arrays[0], *b = &work->arrays[1], *w = &work->arrays[2], *info = &work->arrays[3];
  const syevd_workspace room = workspace_for(a);
  for (int i = 0; i < work->batch; i++)
    if (dtype_is_complex(work->dtype))
      ((hegv *)work->callee)(&FIRST_TYPE, "V", "L", &a->rows, member(a, i), &a->rows, member(b, i), &a->rows,
                             member(w, i), room.elements, &room.length, room.reals, member(info, i), 1, 1);
    else
      ((sygv *)work->callee)(&FIRST_TYPE, "V", "L", &a->rows, member(a, i), &a->rows, member(b, i), &a->rows,
                             member(w, i), room.elements, &room.length, member(info, i), 1, 1);
}
