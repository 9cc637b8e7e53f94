/* Writes out the steps of templates/sparse/lu/listed.h for one pattern, and compiles them. An entry of the
   factors is the variable fINDEX, and an unknown xINDEX. Calls of entry_at would double the compiler's time.
 */
#include "runtime/error.h"
#include "runtime/jit/type_names.h"
#include "runtime/queue.h"
#include "runtime/sparse/lu/lu.h"

#include <stdlib.h>
#include <string.h>

extern const unsigned char kiln_sparse_lu_skeleton[];

const char *const kiln_lu_kernel_names[] = {"kiln_lu_factor", "kiln_lu_solve", "kiln_lu_solve_transposed"};

/* ---- Factoring ---- */

static void write_given_entry(FILE *out, const lu_lists *lists, int index) {
  const int first = lists->source_starts[index], end = lists->source_starts[index + 1];
  if (first == end) {
    fprintf(out, "  value f%d = from_real(splat(0));\n", index);
    return;
  }
  fprintf(out, "  value f%d = values.first[%d * values.spacing];\n", index, lists->sources[first]);
  for (int source = first + 1; source < end; source++)
    fprintf(out, "  f%d = sum_of(f%d, values.first[%d * values.spacing]);\n", index, index,
            lists->sources[source]);
  fprintf(out, "  row.given = plus_size(row.given, f%d);\n", index);
}

/* Says whether there were any, and so whether `products` is theirs. */
static bool write_terms(FILE *out, const lu_lists *lists, int index) {
  const int32_t *first = lists->terms + lists->term_starts[index];
  const int32_t *end = lists->terms + lists->term_starts[index + 1];
  for (const int32_t *term = first; term < end; term += 2)
    fprintf(out, "  f%d = minus_product(f%d, f%d, f%d);\n  products = plus_product_size(%s, f%d, f%d);\n",
            index, index, term[0], term[1], term == first ? "zero" : "products", term[0], term[1]);
  if (first < end)
    fputs("  row.products = plus(row.products, products);\n", out);
  return first < end;
}

static void write_factor(FILE *out, const lu_lists *lists) {
  fputs("LANE_FN real factor_in_line(entries factors, entries values) {\n"
        "  const real zero = splat(0);\n  real products __attribute__((unused));\n"
        "  member_sizes member = begin_member();\n  row_sizes row;\n",
        out);
  for (int i = 0; i < lists->n; i++) {
    const int unknown = lists->unknowns[i], pivot = lists->pivots[unknown];
    fputs("  row = begin_row();\n", out);
    for (int index = lists->row_starts[i]; index < lists->row_starts[i + 1]; index++) {
      write_given_entry(out, lists, index);
      const bool has_terms = write_terms(out, lists, index);
      if (index < pivot)
        fprintf(out, "  f%d = multiplier_of(&row, f%d, f%d);\n", index, index,
                lists->pivots[lists->columns[index]]);
      else if (index == pivot)
        fprintf(out, "  f%d = inverse_of_pivot(&row, f%d, %s);\n", index, index,
                has_terms ? "products" : "zero");
      fprintf(out, "  factors.first[%d * factors.spacing] = f%d;\n", index, index);
    }
    fprintf(out, "  end_row(&member, row, %d, %d);\n", unknown, lists->row_starts[i] < pivot);
  }
  fputs("  return end_member(member);\n}\n", out);
}

/* ---- Solving ---- */

/* By one entry of an unknown's row. */
static void write_update(FILE *out, const lu_lists *lists, int unknown, int index, bool is_transposed) {
  const int changed = is_transposed ? lists->columns[index] : unknown;
  const int known = is_transposed ? unknown : lists->columns[index];
  fprintf(out, "  x%d = minus_product(x%d, factors.first[%d * factors.spacing], x%d);\n", changed, changed,
          index, known);
}

static void write_division(FILE *out, const lu_lists *lists, int unknown) {
  fprintf(out, "  x%d = product_of(x%d, factors.first[%d * factors.spacing]);\n", unknown, unknown,
          lists->pivots[unknown]);
}

static void write_lower_row(FILE *out, const lu_lists *lists, int row, bool is_transposed) {
  const int unknown = lists->unknowns[row];
  for (int index = lists->row_starts[row]; index < lists->pivots[unknown]; index++)
    write_update(out, lists, unknown, index, is_transposed);
}

static void write_upper_row(FILE *out, const lu_lists *lists, int row, bool is_transposed) {
  const int unknown = lists->unknowns[row];
  if (is_transposed)
    write_division(out, lists, unknown);
  for (int index = lists->row_starts[row + 1] - 1; index > lists->pivots[unknown]; index--)
    write_update(out, lists, unknown, index, is_transposed);
  if (!is_transposed)
    write_division(out, lists, unknown);
}

static void write_solve(FILE *out, const lu_lists *lists, bool is_transposed) {
  fprintf(out, "LANE_FN void solve%s_in_line(entries factors, entries x) {\n",
          is_transposed ? "_transposed" : "");
  for (int unknown = 0; unknown < lists->n; unknown++)
    fprintf(out, "  value x%d = x.first[%d * x.spacing];\n", unknown, unknown);
  for (int row = 0; row < lists->n; row++)
    (is_transposed ? write_upper_row : write_lower_row)(out, lists, row, is_transposed);
  for (int row = lists->n - 1; row >= 0; row--) {
    (is_transposed ? write_lower_row : write_upper_row)(out, lists, row, is_transposed);
    fprintf(out, "  x.first[%d * x.spacing] = x%d;\n", lists->unknowns[row], lists->unknowns[row]);
  }
  fputs("}\n", out);
}

/* ---- Compiling ---- */

static void write_settings(FILE *out, kiln_dtype dtype, const kiln_target *target, const bool *wanted) {
  kiln_write_type_names(out, dtype);
  fprintf(out, "#define ON_HOST %d\n#define FOR_CUDA %d\n#define HAS_FACTOR %d\n#define HAS_TRANSPOSED %d\n",
          target->kind == TARGET_HOST, target->kind == TARGET_CUDA, wanted[LU_FACTOR],
          wanted[LU_SOLVE_TRANSPOSED]);
  fputs("#define IS_INLINED 1\n#define IN_TEAMS 0\n", out);
  if (target->kind == TARGET_HOST)
    fprintf(out, "#define LANES_%s\n", target->name + strlen("host-"));
  else
    fprintf(out, "enum { THREADS = %d };\n", LU_BLOCK_THREADS);
}

/* NULL if there is no memory. */
static char *source_of(const kiln_sparse_lu *lu, const kiln_target *target, const bool *wanted) {
  size_t length;
  char *text = NULL;
  FILE *out = open_memstream(&text, &length);
  if (!out)
    return NULL;
  write_settings(out, lu->dtype, target, wanted);
  fputs((const char *)kiln_sparse_lu_skeleton, out);
  if (wanted[LU_FACTOR])
    write_factor(out, &lu->schedule.lists);
  write_solve(out, &lu->schedule.lists, false);
  if (wanted[LU_SOLVE_TRANSPOSED])
    write_solve(out, &lu->schedule.lists, true);
  const bool is_whole = !ferror(out);
  if (fclose(out) == 0 && is_whole)
    return text;
  free(text);
  return NULL;
}

/* Lengths count the lines of a solve, or their like. A compiler takes about a second for this many, and its
   time grows faster than the length does. */
static int64_t longest_code(const kiln_target *target, kiln_dtype dtype) {
  return is_complex(dtype) ? 1100 : target->kind == TARGET_HOST ? 4000 : 1400;
}

static int64_t length_of_solves(const kiln_sparse_lu *lu) {
  return 2 * (lu->sizes[LU_SIZE] + 2 * lu->sizes[LU_N]);
}

static int64_t length_of_factoring(const kiln_sparse_lu *lu) {
  return 4 * lu->schedule.multiply_adds + 2 * (lu->sizes[LU_NNZ] + lu->sizes[LU_SIZE]) + 6 * lu->sizes[LU_N];
}

/* A device's thread must hold the unknowns in registers, with room to spare. */
static bool suits_compiling(const kiln_sparse_lu *lu, const kiln_target *target) {
  enum { MOST_HELD_BYTES = 512 };
  return lu->sizes[LU_N] > 0 && length_of_solves(lu) <= longest_code(target, lu->dtype) &&
         (target->kind == TARGET_HOST || lu->sizes[LU_N] * element_bytes(lu->dtype) <= MOST_HELD_BYTES);
}

kiln_status kiln_compile_lu(const kiln_queue *q, const kiln_target *target, kiln_sparse_lu *lu,
                            kiln_binary *binary) {
  const int64_t longest = longest_code(target, lu->dtype), solves = length_of_solves(lu);
  /* The transposed solve is rare, so the host spends little time on it. */
  const bool wanted[LU_KERNEL_COUNT] = {[LU_FACTOR] = solves + length_of_factoring(lu) <= longest,
                                        [LU_SOLVE] = true,
                                        [LU_SOLVE_TRANSPOSED] =
                                            target->kind != TARGET_HOST || solves <= longest / 3};
  *binary = (kiln_binary){0};
  if (!suits_compiling(lu, target) || atomic_load(&q->route) == KILN_ROUTE_LIBRARY)
    return KILN_OK;
  char *source = source_of(lu, target, wanted);
  if (!source)
    return FAIL(KILN_OUT_OF_MEMORY, CREATING, "no memory for a kernel's source");
  static const char *const host_options[] = {"-Wno-psabi", NULL};
  const kiln_status status = kiln_jit_compile(
      &(kiln_jit_request){CREATING, target, source, target->kind == TARGET_HOST ? host_options : NULL},
      binary);
  free(source);
  if (status != KILN_OK) {
    *binary = (kiln_binary){0};
    return status == KILN_OUT_OF_MEMORY ? status : KILN_OK;
  }
  memcpy(lu->is_compiled, wanted, sizeof wanted);
  return KILN_OK;
}
