#include "tests/support/tiers.h"

#include "runtime/queue.h"

/* Dtypes' letters. The simulated vendors share them out as configure's --enable-split-images does. */
static const struct {
  const char *dense, *with_32_bit_indices, *with_64_bit_indices;
} dtypes[] = {
    [TIER_ALL] = {"sdcz", "sdcz", "sdcz"}, [TIER_BEST_ISA] = {"sdcz", "sz", "dc"},
    [TIER_OTHER_ISA] = {"sz", "d", "c"},   [TIER_LAPACK] = {"sdcz", "dc", "sz"},
    [TIER_CUDA] = {"d", "s", "z"},         [TIER_ROCM] = {"c", "c", "d"},
};

bool is_best_isa(const path *way) {
  kiln_queue *best = open_path(&(path){.isa = ""}, 1);
  const bool is_best = strcmp(best->name, way->isa) == 0;
  kiln_queue_destroy(best);
  return is_best;
}

tier tier_of(const path *way, const kiln_queue *q) {
  if (is_full_run())
    return TIER_ALL;
  if (!way->on_device)
    return way->by_library ? TIER_LAPACK : is_best_isa(way) ? TIER_BEST_ISA : TIER_OTHER_ISA;
  if (!strstr(kiln_queue_name(q), "simulated"))
    return TIER_ALL;
  return strcmp(kiln_platform(), "cuda") == 0 ? TIER_CUDA : TIER_ROCM;
}

static bool is_listed(tier which, const kiln_registration *variant) {
  if (variant->dtype == KILN_I32) /* it has no dtype */
    return true;
  return strchr(!variant->index_dtype              ? dtypes[which].dense
                : variant->index_dtype == KILN_I32 ? dtypes[which].with_32_bit_indices
                                                   : dtypes[which].with_64_bit_indices,
                variant->name[0]);
}

/* An operation that was built in none of the listed dtypes is tested in all that it has. */
bool is_in_tier(tier which, const kiln_registration *variant) {
  if (is_listed(which, variant))
    return true;
  for (const kiln_registration *const *other = kiln_registrations(); *other; other++)
    if (strcmp((*other)->operation, variant->operation) == 0 && is_listed(which, *other))
      return false;
  return true;
}
