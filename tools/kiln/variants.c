#include "tools/kiln/variants.h"

#include "check/sparse_lu.h"
#include "tools/kiln/array.h"
#include "tools/kiln/failure.h"

bool is_option(const kiln_parameter *parameter) {
  return !holds_array(parameter) && purpose_of(parameter) != PURPOSE_BATCH_SIZE;
}

int input_with_extent(const kiln_registration *variant, const char *extent, int *axis) {
  for (int i = 0; i < variant->parameter_count; i++) {
    const kiln_parameter *parameter = &variant->parameters[i];
    for (*axis = 0; is_input(parameter) && parameter->rank == 2 && *axis < 2; ++*axis)
      if (strcmp(parameter->extents[*axis], extent) == 0)
        return i;
  }
  return -1;
}

bool is_input_length(const kiln_registration *variant, const char *size) {
  for (int i = 0; i < variant->parameter_count; i++) {
    const kiln_parameter *parameter = &variant->parameters[i];
    if (is_input(parameter) && parameter->rank == 1 && strcmp(parameter->extents[0], size) == 0)
      return true;
  }
  return false;
}

bool is_free_size(const kiln_registration *variant, int index, int axis) {
  const kiln_parameter *parameter = &variant->parameters[index];
  const char *extent = parameter->extents[axis];
  int input_axis = 0;
  return parameter->role == KILN_OUT && parameter->rank == 2 && is_size_name(variant, extent) &&
         parameter_index(variant, extent) < 0 && input_with_extent(variant, extent, &input_axis) < 0;
}

static bool mentions(const char *text, const char *name) {
  static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789_";
  while (*text) {
    const size_t length = strspn(text, letters);
    if (length == strlen(name) && strncmp(text, name, length) == 0)
      return true;
    text += length ? length : 1;
  }
  return false;
}

int input_packed_by(const kiln_registration *variant, const kiln_parameter *scalar) {
  if (scalar->role != KILN_SCALAR || !holds_integers(scalar) || scalar->preset || variant->index_dtype ||
      is_input_length(variant, scalar->name))
    return -1;
  for (int i = 0; i < variant->parameter_count; i++) {
    const kiln_parameter *parameter = &variant->parameters[i];
    if (is_input(parameter) && parameter->rank == 2)
      return !is_size_name(variant, parameter->extents[0]) && mentions(parameter->extents[0], scalar->name)
                 ? i
                 : -1;
  }
  return -1;
}

static bool has_name(const kiln_registration *variant, const char *name) {
  return strcmp(variant->name, name) == 0 || strcmp(variant->operation, name) == 0;
}

const kiln_registration *const *variants_like(const char *name) {
  for (const kiln_registration *const *each = sparse_lu_variants(); *each; each++)
    if (has_name(*each, name))
      return sparse_lu_variants();
  return kiln_registrations();
}

static const kiln_registration *find_first(const char *name) {
  const kiln_registration *const *each = variants_like(name);
  while (*each && !has_name(*each, name))
    each++;
  return *each;
}

const kiln_registration *first_variant(const char *name) {
  const kiln_registration *found = find_first(name);
  if (found)
    return found;
  set_failure("this build has no operation or variant \"%s\". Its operations:", name);
  for (const kiln_registration *const *each = kiln_registrations(); *each; each++)
    if (*each == find_first((*each)->operation))
      extend_failure(" %s", (*each)->operation);
  if (*sparse_lu_variants())
    extend_failure(" sparse_lu");
  return NULL;
}

const kiln_registration *variant_for(const char *name, kiln_dtype dtype) {
  set_failure("the files are %s, for which this build has no %s. To convert them, name a variant:",
              dtype_name(dtype), name);
  for (const kiln_registration *const *each = variants_like(name); *each; each++)
    if (has_name(*each, name)) {
      if ((*each)->dtype == dtype || strcmp((*each)->name, name) == 0)
        return *each;
      extend_failure(" %s", (*each)->name);
    }
  return NULL;
}

bool are_known(const char *const *names, int count) {
  for (int i = 0; i < count; i++)
    if (!first_variant(names[i]))
      return false;
  return true;
}

bool is_selected(const kiln_registration *variant, const char *const *names, int count) {
  for (int i = 0; i < count; i++)
    if (has_name(variant, names[i]))
      return true;
  return count == 0;
}
