/* The command's sparse LU, in a build whose --ops leaves it out. With no variants, it has no problems. */
#include "check/sparse_lu.h"

const kiln_registration *const *sparse_lu_variants(void) {
  static const kiln_registration *const none[] = {NULL};
  return none;
}

bool is_sparse_lu(const kiln_registration *variant) {
  (void)variant;
  return false;
}

problem sparse_lu_sample(const kiln_registration *variant, recipe wanted, int64_t each) {
  (void)wanted, (void)each;
  return (problem){.variant = variant};
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
kiln_status sparse_lu_run(const problem *p, kiln_queue *q, bool on_device, double *seconds) {
  (void)p, (void)q, (void)on_device, (void)seconds;
  return KILN_UNSUPPORTED;
}
