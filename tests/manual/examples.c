/* The manual's examples in C. Each block is compiled as it stands, among the variables that it names. */
#include "tests/external/samples.h"
#include "tests/rnn/network.h"
#include "tests/triton/wire.h"

#include <kiln/threefry.h>
#include <stdio.h>

#define TEST_OF_MANUAL(name)                                                                                 \
  static void name##_on(const context *t, kiln_queue *q);                                                    \
  TEST_ON_PATHS(manual_##name) { name##_on(t, t->queue); }                                                   \
  static void name##_on(__attribute__((unused)) const context *t, kiln_queue *q)

/* Some examples give Kiln the arrays on their stack. */
static void need_host(const context *t) {
  if (t->path->on_device)
    skip();
}

TEST_OF_MANUAL(packed_factors) {
  enum { batch = 9, n = 2 };
  double matrices[batch][4], sides[batch][n], *factors;
  for (int k = 0; k < batch; k++) {
    memcpy(matrices[k], (double[]){0, 2, 4, 0}, sizeof matrices[k]);
    memcpy(sides[k], (double[]){4 * k, 2}, sizeof sides[k]);
  }
  int32_t pivots[batch][n], infos[batch];
  void *a = OUTPUT(matrices), *b = OUTPUT(sides), *ipiv = OUTPUT(pivots), *info = OUTPUT(infos);
#include "manual/calling-1.inc"
  take_back(t);
  for (int k = 0; k < batch; k++)
    assert_true(sides[k][0] == 1 && sides[k][1] == k);
  assert_ok(kiln_free(q, factors));
}

TEST_OF_MANUAL(blocks_end_to_end) {
  enum { count = 2 };
  double matrices[] = {4, 0, 2, 4, 0}, sides[] = {8, 12, 2};
  int32_t sizes[] = {1, 2}, pivots[count][16], infos[count];
  int64_t matrix_starts[] = {0, 1}, side_starts[] = {0, 1};
  const int32_t *orders = INPUT(sizes);
  const int64_t *starts = INPUT(matrix_starts), *first_rows = INPUT(side_starts);
  void *a = OUTPUT(matrices), *x = OUTPUT(sides), *ipiv = OUTPUT(pivots), *info = OUTPUT(infos);
#include "manual/calling-2.inc"
  take_back(t);
  assert_memory_equal(sides, ((double[]){2, 1, 3}), sizeof sides);
}

TEST_OF_MANUAL(descriptors) {
  enum { batch = 1, n = 2 };
  double matrix[] = {1, 2, 3, 4};
  int32_t pivots[n], infos[batch];
  static char room[1 << 20];
  void *a = OUTPUT(matrix), *ipiv = OUTPUT(pivots), *info = OUTPUT(infos), *workspace = OUTPUT(room);
#include "manual/calling-3.inc"
  take_back(t);
  assert_memory_equal(matrix, ((double[]){2, 0.5, 4, 1}), sizeof matrix);
}

TEST_ON_PATHS(manual_a_queue_with_or_without_a_device) {
  enum { batch = 1, n = 2, device = 0 };
  double host_a[] = {1, 2, 3, 4}, *a;
  const size_t bytes = sizeof host_a;
  int32_t pivots[n], infos[batch];
  if (t->path->on_device != (kiln_device_count() > 0))
    skip();
  void *stream = NULL, *ipiv = OUTPUT(pivots), *info = OUTPUT(infos);
  assert_ok(kiln_sync(t->queue));
#include "manual/gpus-1.inc"
  take_back(t);
  assert_memory_equal(pivots, ((int32_t[]){2, 2}), sizeof pivots);
  assert_ok(kiln_free(q, a));
  kiln_queue_destroy(q);
}

TEST_OF_MANUAL(blocks_in_one_array) {
  enum { lines = 2, nb = 2, cells = 2 };
  /* Each line is [2I I; 4I 4I], and its corner blocks are not read. */
  const double weights[cells][3] = {{-7, 2, 1}, {4, 4, -7}};
  double blocks[lines][cells][3][nb * nb] = {{{{0}}}}, sides[] = {5, 8, 16, 24, 10, 16, 32, 48};
  for (int i = 0; i < lines * cells * 3; i++) {
    double *block = blocks[i / (cells * 3)][i / 3 % cells][i % 3];
    block[0] = block[3] = weights[i / 3 % cells][i % 3];
  }
  int32_t infos[lines];
  const double *lhs = INPUT(blocks);
  void *b = OUTPUT(sides), *info = OUTPUT(infos);
#include "manual/banded-1.inc"
  take_back(t);
  assert_memory_equal(sides, ((double[]){1, 2, 3, 4, 2, 4, 6, 8}), sizeof sides);
}

TEST_OF_MANUAL(porting_from_cusolver) {
  enum { batch = 1, n = 2, lda = 3 };
  double matrix[] = {1, 2, -7, 3, 4, -7};
  int32_t pivots[n], infos[batch];
  int64_t starts[] = {0};
  double *a = OUTPUT(matrix);
  const int64_t *offsets = INPUT(starts);
  void *ipiv = OUTPUT(pivots), *info = OUTPUT(infos);
#include "manual/porting-1.inc"
  take_back(t);
  assert_memory_equal(matrix, ((double[]){2, 0.5, -7, 4, 1, -7}), sizeof matrix);
}

TEST_OF_MANUAL(porting_from_mkl) {
  enum { batch = 2, m = 2, n = 1, lda = 3, stride_a = 4 };
  double matrices[] = {1, 2, -7, -7, 8, 2, -7, -7};
  int32_t pivots[batch], infos[batch];
  void *a = OUTPUT(matrices), *ipiv = OUTPUT(pivots), *info = OUTPUT(infos);
#include "manual/porting-2.inc"
  take_back(t);
  assert_memory_equal(matrices, ((double[]){2, 0.5, -7, -7, 8, 0.25, -7, -7}), sizeof matrices);
  assert_memory_equal(pivots, ((int32_t[]){2, 1}), sizeof pivots);
}

/* The simulator compiles a kernel as C, and needs another heading for it. */
static kiln_status compile_with_heading(kiln_queue *q, const char *source, const char *heading,
                                        kiln_module **module) {
  const char *start = strstr(source, "extern \"C\""), *body = strchr(start, '{');
  char text[4096];
  snprintf(text, sizeof text,
           "%.*s#ifdef KILN_SIMULATED\nenum { MAX_BLOCK_THREADS = 1024 };\n%s\n#else\n%.*s\n#endif\n%s",
           (int)(start - source), source, heading, (int)(body - start), start, body);
  const kiln_status status = kiln_module_compile(q, text, NULL, module);
  if (status == KILN_UNSUPPORTED)
    skip();
  return status;
}

TEST_OF_MANUAL(an_external_kernel) {
  if (!t->path->on_device)
    skip();
  float numbers[] = {1, 2, 3}, *x = OUTPUT(numbers);
  const float by = 2;
  const int n = 3;
#define kiln_module_compile(q, source, options, module)                                                      \
  compile_with_heading(q, source, "KERNEL(scale, float *, x, float, by, int, n)", module)
#include "manual/external-1.inc"
#undef kiln_module_compile
  take_back(t);
  assert_memory_equal(numbers, ((float[]){2, 4, 6}), sizeof numbers);
}

#include "manual/external-2.inc"

TEST(manual_a_kernel_for_the_host) {
  float x[] = {1, 2, 3}, by = 2;
  int n = 2;
  kiln_host_kernel *const kernel = scale;
  kernel((void *[]){x, &by, &n}, (int64_t[3]){0}, (int64_t[]){1, 1, 1}, NULL);
  assert_memory_equal(x, ((float[]){2, 4, 3}), sizeof x);
}

TEST_OF_MANUAL(tuning) {
  kiln_module *module = compile_samples(q);
  race_memory memory = {.in = GIVEN};
  race entered;
  enter_race(&entered, module, lend(t, &memory, sizeof memory, true), true);
  const kiln_external_call *candidates = entered.calls;
  const int count = CANDIDATE_COUNT;
#include "manual/external-3.inc"
  take_back(t);
  assert_int_equal(memory.in, GIVEN + 1);
  kiln_module_destroy(module);
}

TEST_OF_MANUAL(a_triton_call) {
  const wire serialized = call_that_adds(q);
  float first[] = {1}, second[] = {2}, result[] = {0};
  void *opaque = serialized.bytes, *x = INPUT(first), *y = INPUT(second), *sum = OUTPUT(result);
  const size_t length = serialized.length, bytes = sizeof result;
#include "manual/triton-1.inc"
  take_back(t);
  assert_true(result[0] == 3);
  free(opaque);
}

TEST_OF_MANUAL(a_fusion) {
  enum { SIDE = 128, ELEMENTS = 8 * SIDE * SIDE, BF16_TWO = 0x4000 };
  static int8_t left[ELEMENTS];
  static uint16_t right[ELEMENTS];
  static float bias[SIDE], result[ELEMENTS];
  need_host(t);
  for (int i = 0; i < ELEMENTS; i++) {
    left[i] = (int8_t)(i / (SIDE * SIDE));
    right[i] = BF16_TWO;
    bias[i % SIDE] = (float)(i % SIDE);
  }
  void *x = left, *y = right, *z = bias, *out = memset(result, 0, sizeof result);
#include "manual/fusion-1.inc"
  assert_true(result[ELEMENTS - 1] == 7 * 2 * SIDE + SIDE - 1);
}

static void assemble(double *const *a, double *const *b) {
  for (int i = 0; i < 2; i++) {
    *a[i] = 2 + 2 * i;
    *b[i] += 8;
  }
}

TEST_OF_MANUAL(a_group) {
  enum { blocks = 2, steps = 2 };
  need_host(t);
  double *a[] = {&(double){0}, &(double){0}}, *b[] = {&(double){0}, &(double){0}};
  int32_t ipiv[blocks][1], info[blocks][1];
  const kiln_layout la[] = {kiln_colmajor(1, 1, 1), kiln_colmajor(1, 1, 1)}, *lb = la;
#include "manual/groups-1.inc"
  assert_true(*b[0] == 6 && *b[1] == 2.5);
}

/* With no weights, a cell that starts at 0 stays there. One path is enough for a network of this size. */
TEST(manual_an_lstm) {
  if (strcmp(kiln_platform(), "cpu") != 0)
    skip();
  enum { ROOM = 1 << 25, ARRAYS = 13 };
  float *all = allocate((size_t)ARRAYS * ROOM, sizeof *all), *next = all;
  float *weights = next, *x = next += ROOM, *h0 = next += ROOM, *c0 = h0, *y = next += ROOM,
        *hn = next += ROOM, *cn = next += ROOM, *dy = next += ROOM, *dhn = dy, *dcn = dy, *dx = next += ROOM,
        *dh0 = next += ROOM, *dc0 = next += ROOM, *dweights = next += ROOM, *reserve = next + ROOM;
  const int32_t *lengths = NULL;
  const uint32_t key[] = {0, 42};
  kiln_queue *q;
  assert_ok(kiln_queue_host(&q, 1));
  *y = *dx = 7;
#include "manual/lstm-1.inc"
  assert_true(weight_count <= ROOM && reserve_count <= (int64_t)2 * ROOM);
  assert_true(*y == 0 && *dx == 0);
  kiln_queue_destroy(q);
  free(all);
}

TEST_OF_MANUAL(a_share_of_a_random_stream) {
  enum { rank = 1, n = 3 };
  double x[n] = {0}, whole[2 * n];
  need_host(t);
#include "manual/random-1.inc"
  assert_ok(kiln_dnormal(q, 1, children[1], 0, COUNT(whole), whole));
  assert_memory_equal(x, whole + n, sizeof x);
}

TEST_OF_MANUAL(the_block_function) {
  const uint64_t i = UINT64_C(0x500000007);
  uint32_t wanted;
  need_host(t);
#include "manual/random-2.inc"
  assert_ok(kiln_random_bits32(q, 1, (uint32_t[]){0, 42}, i, 1, &wanted));
  assert_int_equal(bits, wanted);
}

TEST_OF_MANUAL(a_sparse_product) {
  need_host(t);
#include "manual/sparse-2.inc"

#include "manual/sparse-1.inc"
  assert_true(y[0] == 3 && y[1] == 3);
}

TEST_OF_MANUAL(a_sparse_solve) {
  need_host(t);
#include "manual/sparse-3.inc"
  assert_true(info == 0 && fabs(x[0] - 1) < 1e-15 && fabs(x[1] - 2) < 1e-15);
}

TEST_OF_MANUAL(a_sparse_lu) {
  need_host(t);
#include "manual/sparse-4.inc"
  assert_true(info[0] == 0 && info[1] == 0);
  assert_memory_equal(b, ((double[]){1, 2, 1, 2}), sizeof b);
}
