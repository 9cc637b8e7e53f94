/* Calls made from a description. They refer to no variant, so a binding links only those that it lists. */
#include "runtime/descriptor.h"
#include "runtime/error.h"
#include "runtime/validate.h"

#include <string.h>

size_t kiln_dtype_size(kiln_dtype dtype) { return (size_t)element_bytes(dtype); }

/* Checking rewrites arguments, and the caller's are not ours to change. */
static kiln_status copy_arguments(const char *caller, const kiln_registration *variant,
                                  const kiln_argument *arguments, kiln_argument *copy) {
  if (!variant || !arguments)
    return REFUSE(caller, "%s is NULL", variant ? "arguments" : "variant");
  memcpy(copy, arguments, (size_t)variant->parameter_count * sizeof *copy);
  return KILN_OK;
}

kiln_status kiln_shapes(const kiln_registration *variant, const kiln_argument *arguments,
                        kiln_shape *shapes) {
  kiln_argument copy[KILN_MAX_PARAMETERS];
  TRY(copy_arguments("shapes", variant, arguments, copy));
  if (!shapes)
    return REFUSE("shapes", "shapes is NULL");
  kiln_call call = {.variant = (const kiln_variant *)variant, .arguments = copy};
  TRY(kiln_infer_shapes(&call, true));
  memcpy(shapes, call.shapes, (size_t)variant->parameter_count * sizeof *shapes);
  return KILN_OK;
}

kiln_status kiln_apply(kiln_queue *q, const kiln_registration *variant, const kiln_argument *arguments) {
  kiln_argument copy[KILN_MAX_PARAMETERS];
  TRY(copy_arguments("apply", variant, arguments, copy));
  return kiln_submit(q, (const kiln_variant *)variant, copy);
}

kiln_status kiln_describe(void *descriptor, size_t *length, const kiln_registration *variant,
                          const kiln_argument *arguments) {
  kiln_argument copy[KILN_MAX_PARAMETERS];
  TRY(copy_arguments("describe", variant, arguments, copy));
  return kiln_pack(descriptor, length, (const kiln_variant *)variant, copy);
}
