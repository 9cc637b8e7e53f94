/* Decomposes deformation gradients with kiln_dpolar and with a loop over LAPACK, on one thread, and compares
   the results and the times. usage: polar [COUNT] */
#include <polar.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void dgesvd_(const char *jobu, const char *jobvt, const int *m, const int *n, double *a, const int *lda,
             double *s, double *u, const int *ldu, double *vt, const int *ldvt, double *work,
             const int *lwork, int *info, size_t jobu_length, size_t jobvt_length);

static double seconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void *allocate(size_t count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory) {
    fputs("out of memory\n", stderr);
    exit(1);
  }
  return memory;
}

static void need(kiln_status status) {
  if (status != KILN_OK) {
    fprintf(stderr, "%s\n", kiln_last_error());
    exit(1);
  }
}

static void polar_by_lapack(const double *f, double *r, double *u) {
  const int three = 3, room = 256;
  double a[9], s[3], w[9], vt[9], work[256];
  int info;
  memcpy(a, f, sizeof a);
  dgesvd_("A", "A", &three, &three, a, &three, s, w, &three, vt, &three, work, &room, &info, 1, 1);
  for (int j = 0; j < 3; j++)
    for (int i = 0; i < 3; i++) {
      r[i + 3 * j] = u[i + 3 * j] = info ? NAN : 0;
      for (int k = 0; k < 3; k++) {
        r[i + 3 * j] += w[i + 3 * k] * vt[k + 3 * j];
        u[i + 3 * j] += vt[k + 3 * i] * s[k] * vt[k + 3 * j];
      }
    }
}

int main(int argc, char **argv) {
  const long count = argc > 1 ? strtol(argv[1], NULL, 10) : 100000;
  if (count < 1 || count > 100000000)
    return fputs("usage: polar [COUNT]\n", stderr), 2;
  const long length = 9 * count;
  double *f = allocate(length, sizeof *f), *ours = allocate(2 * length, sizeof *f),
         *theirs = allocate(2 * length, sizeof *f);
  int32_t *info = allocate(count, sizeof *info);
  for (long i = 0; i < length; i++)
    f[i] = (i % 9 % 4 == 0) + 0.3 * sin((double)i * (double)i);

  kiln_queue *q;
  need(kiln_queue_host(&q, 1));
  const kiln_layout each = kiln_colmajor(count, 3, 3);
  double kiln_time = INFINITY, lapack_time = INFINITY;
  for (int round = 0; round < 5; round++) {
    const double start = seconds();
    need(kiln_dpolar(q, f, each, ours, each, ours + length, each, info));
    const double middle = seconds();
    for (long i = 0; i < length; i += 9)
      polar_by_lapack(f + i, theirs + i, theirs + length + i);
    kiln_time = fmin(kiln_time, middle - start);
    lapack_time = fmin(lapack_time, seconds() - middle);
  }
  kiln_queue_destroy(q);

  long wrong = 0;
  for (long i = 0; i < 2 * length; i++)
    wrong += !(fabs(ours[i] - theirs[i]) < 1e-13);
  printf(
      "%ld gradients: Kiln %.0f ns each, LAPACK %.0f ns, which is %.1f times as long. %ld entries differ.\n",
      count, 1e9 * kiln_time / (double)count, 1e9 * lapack_time / (double)count, lapack_time / kiln_time,
      wrong);
  free(f);
  free(ours);
  free(theirs);
  free(info);
  return wrong != 0;
}
