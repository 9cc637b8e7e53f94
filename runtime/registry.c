/* Calls made by name or descriptor. Only this file refers to every variant. */
#include "runtime/descriptor.h"
#include "runtime/error.h"
#include "runtime/validate.h"

#include <stdlib.h>
#include <string.h>

/* variants.h is generated, and sorted by name. */
#define VARIANT(name) extern const kiln_variant kiln_##name##_variant;
#include "variants.h"
#undef VARIANT

static const kiln_registration *const registry[] = {
#define VARIANT(name) &kiln_##name##_variant.description,
#include "variants.h"
#undef VARIANT
    NULL};

const kiln_registration *const *kiln_registrations(void) { return registry; }

static int compare_names(const void *name, const void *entry) {
  return strcmp(name, (*(const kiln_registration *const *)entry)->name);
}

const kiln_registration *kiln_find(const char *name) {
  const size_t count = sizeof registry / sizeof(void *) - 1;
  const kiln_registration *const *entry =
      name ? bsearch(name, registry, count, sizeof(void *), compare_names) : NULL;
  return entry ? *entry : NULL;
}

static kiln_status unpack(const char *caller, const void *descriptor, size_t length,
                          const kiln_variant **variant, kiln_argument *arguments) {
  kiln_descriptor opened;
  TRY(kiln_open_descriptor(caller, descriptor, length, &opened));
  *variant = (const kiln_variant *)kiln_find(opened.name);
  if (!*variant)
    return FAIL(KILN_UNSUPPORTED, caller, "this build has no variant %s (see configure's --ops and --dtypes)",
                opened.name);
  return kiln_unpack(caller, &opened, *variant, arguments);
}

kiln_status kiln_workspace(kiln_queue *q, const void *descriptor, size_t length, size_t *bytes) {
  const kiln_variant *variant;
  kiln_argument arguments[KILN_MAX_PARAMETERS];
  if (!bytes)
    return REFUSE("workspace", "bytes is NULL");
  TRY(unpack("workspace", descriptor, length, &variant, arguments));
  kiln_room room = {WORKSPACE_MEASURE, NULL, 0};
  TRY(kiln_submit_with(q, variant, arguments, &room));
  *bytes = room.bytes;
  return KILN_OK;
}

kiln_status kiln_invoke(kiln_queue *q, const void *descriptor, size_t length, void *const *buffers,
                        void *workspace, size_t bytes) {
  const kiln_variant *variant;
  kiln_argument arguments[KILN_MAX_PARAMETERS];
  if (!buffers)
    return REFUSE("invoke", "buffers is NULL");
  if (!workspace && bytes)
    return REFUSE("invoke", "workspace is NULL, but bytes is %zu", bytes);
  TRY(unpack("invoke", descriptor, length, &variant, arguments));
  for (int i = 0; i < variant->description.parameter_count; i++)
    if (is_array(&variant->description.parameters[i]))
      arguments[i].data = *buffers++;
  kiln_room room = {WORKSPACE_CALLER, workspace, bytes};
  return kiln_submit_with(q, variant, arguments, &room);
}
