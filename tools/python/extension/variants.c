/* The descriptions that the package uses. Kiln's own list would link every variant, and so SuiteSparseQR. */
#include "extension.h"

#include <string.h>

/* setup.py asks the linker for each. One that this build of Kiln lacks is NULL. */
#define OPERATION(real, complex)                                                                             \
  __attribute__((weak, visibility("hidden"))) extern const kiln_registration kiln_s##real##_variant,         \
      kiln_d##real##_variant, kiln_c##complex##_variant, kiln_z##complex##_variant;
#include "operations.inc"
#undef OPERATION

static const operation operations[] = {
#define OPERATION(real, complex)                                                                             \
  {#real,                                                                                                    \
   {NULL, &kiln_s##real##_variant, &kiln_d##real##_variant, &kiln_c##complex##_variant,                      \
    &kiln_z##complex##_variant}},
#include "operations.inc"
#undef OPERATION
};

const operation *find_operation(const char *name) {
  for (size_t i = 0; i < sizeof operations / sizeof *operations; i++)
    if (strcmp(operations[i].name, name) == 0)
      return &operations[i];
  return NULL;
}
