/* Writes a formula's steps as calls into templates/fusion/formula/, and chooses how its kernel works. */
#include "runtime/error.h"
#include "runtime/fusion/formula.h"
#include "runtime/fusion/functions.h"
#include "runtime/fusion/host.h"
#include "runtime/jit/type_names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const unsigned char kiln_formula_skeleton[];

enum {
  /* Beyond these, steps are functions that take their sizes at run time, which bounds the compiler's time. */
  MOST_INLINED_SOLVERS = 6,
  MOST_INLINED_STEPS = 100,
  /* Up to these, all loops are unrolled, and on a device one thread keeps a member in its registers. */
  TINY_ORDER = 4,
  TINY_BYTES = 640,
  TINY_WORK = 4000,
  SMALL_ORDER = 12,
  MOST_PAIRED_ORDER = 16,
  WARP_THREADS = 32,
  MOST_WARPS = 4,
  GOOD_SHARED_BYTES = 56 << 10 /* leaves room for several blocks on a multiprocessor */
};

static bool is_inlined(const formula *steps) {
  return steps->solver_count <= MOST_INLINED_SOLVERS && steps->step_count <= MOST_INLINED_STEPS;
}

static bool is_tiny(const formula *steps) {
  return is_inlined(steps) && !steps->indexes_by_data && steps->order <= TINY_ORDER &&
         steps->work <= TINY_WORK;
}

/* ---- Devices ---- */

typedef struct {
  int size, in_warp, warps; /* a size of 0 is a thread for each member */
  int member_room;
} team_plan;

static int largest_shared_bytes(const kiln_target *target) {
  const long capability = strtol(target->name + strlen("sm_"), NULL, 10);
  if (target->kind == TARGET_ROCM || capability < 80)
    return (target->kind == TARGET_ROCM ? 64 : 48) << 10;
  return (capability == 80 || capability == 87 ? 163 : capability >= 90 && capability < 120 ? 227 : 99) << 10;
}

/* A block has at most a warp's number of members, so that its first warp can make their sweeps. */
static kiln_status plan_teams(const char *caller, const formula *steps, const kiln_target *target,
                              team_plan *teams, formula_launch *launch) {
  const int64_t bytes = element_bytes(steps->dtype), common = steps->common_room * bytes;
  if (steps->order > KILN_FORMULA_MAX_DEVICE_ORDER)
    return FAIL(KILN_UNSUPPORTED, caller,
                "the formula has a value with %d rows or columns, past a device's limit of %d", steps->order,
                KILN_FORMULA_MAX_DEVICE_ORDER);
  *launch = (formula_launch){MOST_WARPS * WARP_THREADS, MOST_WARPS * WARP_THREADS, 0};
  if (is_tiny(steps) && common + steps->room * bytes <= TINY_BYTES)
    return KILN_OK;
  teams->size = (int)max(steps->order, 2);
  teams->member_room = steps->room | 1;
  const int64_t member = teams->member_room * bytes, largest = largest_shared_bytes(target);
  if (common + member > largest)
    return FAIL(KILN_UNSUPPORTED, caller,
                "the formula needs %" PRId64 " bytes of shared memory at once, but %s has %" PRId64,
                common + member, target->name, largest);
  const int64_t members = min(max((min(GOOD_SHARED_BYTES, largest / 2) - common) / member, 1), WARP_THREADS);
  teams->in_warp = (int)min(WARP_THREADS / teams->size, members);
  teams->warps = (int)min(members / teams->in_warp, MOST_WARPS);
  const int in_block = teams->warps * teams->in_warp;
  *launch = (formula_launch){teams->warps * WARP_THREADS, in_block, (size_t)(common + in_block * member)};
  return KILN_OK;
}

/* ---- Text ---- */

static void write_settings(FILE *out, const formula *steps, const kiln_target *target, team_plan teams,
                           formula_launch launch) {
  kiln_write_type_names(out, steps->dtype);
  fprintf(out, "#define ON_HOST %d\n#define FOR_CUDA %d\n#define IS_INLINED %d\n#define IN_TEAMS %d\n",
          target->kind == TARGET_HOST, target->kind == TARGET_CUDA, is_inlined(steps), teams.size > 0);
  fprintf(out, "enum { ROOM = %d, COMMON_ROOM = %d };\n", teams.size ? teams.member_room : steps->room,
          steps->common_room);
  if (target->kind != TARGET_HOST) {
    fprintf(out, "enum { THREADS = %d, TEAM_SIZE = %d, TEAMS_IN_WARP = %d };\n", launch.threads, teams.size,
            teams.in_warp);
    return;
  }
  const char *isa = target->name + strlen("host-");
  fprintf(out, "#define LANES_%s\n#define MEMBER_WORK %" PRId64 "\n",
          strncmp(isa, "avx512", 6) == 0 ? "avx512" : isa, steps->work);
  if (is_inlined(steps) && steps->order <= SMALL_ORDER)
    fputs("#define IS_SMALL\n", out);
  if (steps->iterates && steps->order <= MOST_PAIRED_ORDER)
    fputs("#define OP_PAIRED\n", out);
}

static void write_view(FILE *out, formula_view view) {
  fprintf(out, ", matrix_of(%s + %d, %d, %d, %d, %d)", view.is_common ? "common" : "room", view.start,
          view.rows, view.cols, view.row_step, view.col_step);
}

static void write_move(FILE *out, const kiln_plan *plan, const formula_step *step) {
  const graph_parameter *parameter = &plan->graph.parameters[step->parameter];
  const char *type = kiln_graph_type_name(parameter->dtype);
  if (parameter->is_scalar) {
    fputs("  fill_step(us", out);
    write_view(out, step->views[0]);
    fprintf(out, ", (T_REAL)arguments->slots[%d].as_%s);\n", step->parameter, type);
    return;
  }
  fprintf(out, "  %s_step(us",
          step->kind == STEP_STORE   ? "store"
          : step->views[0].is_common ? "share"
                                     : "load");
  write_view(out, step->views[0]);
  fprintf(out, ", tensor_of(arguments->slots[%d].tensor, AS_%s, " PLACING_FORMAT "));\n", step->parameter,
          type, PLACING_VALUES(parameter->layout));
}

/* Only this step has code of its own: a loop around one function of pointwise.h. */
static void write_pointwise(FILE *out, const formula_step *step) {
  const bool is_on_values = step->is_on_complex || step->function == KILN_FN_COMPLEX;
  fprintf(out, "  POINTWISE_%d(%s, %s_%s", step->view_count - 1, is_on_values ? "VALUES" : "REALS",
          kiln_function_entry(step->function)->name, is_on_values ? "values" : "reals");
  for (int i = 0; i < step->view_count; i++)
    write_view(out, step->views[i]);
  fputs(");\n", out);
}

static void write_step(FILE *out, const kiln_plan *plan, const formula_step *step) {
  static const char *const names[] = {
      [STEP_FILL] = "fill",         [STEP_COPY] = "copy",         [STEP_ROUND] = "round",
      [STEP_PRODUCT] = "product",   [STEP_ROW_SUMS] = "row_sums", [STEP_GESV] = "gesv",
      [STEP_POSV] = "posv",         [STEP_TRSM] = "trsm",         [STEP_INVERSE] = "inverse",
      [STEP_CHOLESKY] = "cholesky", [STEP_EIGH] = "eigh",         [STEP_QR] = "qr",
      [STEP_SVD] = "svd",           [STEP_DET] = "det",           [STEP_LSTSQ] = "lstsq",
      [STEP_SPOIL] = "spoil",       [STEP_NOTE] = "note"};
  if (step->kind == STEP_LOAD || step->kind == STEP_STORE) {
    write_move(out, plan, step);
    return;
  }
  if (step->kind == STEP_POINTWISE) {
    write_pointwise(out, step);
    return;
  }
  fprintf(out, "  %s_step(us", names[step->kind]);
  for (int i = 0; i < step->view_count; i++)
    write_view(out, step->views[i]);
  uint64_t bits; /* which no locale changes, and which can be NaN */
  memcpy(&bits, &step->number, sizeof bits);
  if (step->kind == STEP_FILL || step->kind == STEP_NOTE)
    fprintf(out, ", from_double_bits(0x%016" PRIX64 "ull)", bits);
  if (step->kind == STEP_TRSM)
    fputs(step->function == KILN_FN_SOLVE_LOWER ? ", KILN_LOWER" : ", KILN_UPPER", out);
  fputs(");\n", out);
}

static void write_steps(FILE *out, const kiln_plan *plan, const formula *steps) {
  for (int of_common = 1; of_common >= 0; of_common--) {
    fprintf(out, "LANE_FN void %s(crew us, const fused_arguments *arguments, value *UNSHARED common%s) {\n",
            of_common ? "load_common" : "compute", of_common ? "" : ", value *UNSHARED room");
    fprintf(out, "  (void)us, (void)arguments, (void)common%s;\n", of_common ? "" : ", (void)room");
    for (const formula_step *step = steps->steps; step < steps->steps + steps->step_count; step++)
      if ((step->kind == STEP_LOAD && step->views[0].is_common) == of_common)
        write_step(out, plan, step);
    fputs("}\n", out);
  }
}

static kiln_status write_source(const char *caller, const kiln_plan *plan, const formula *steps,
                                const kiln_target *target, char **source, formula_launch *launch) {
  static const char mark[] = "#include \"steps.inc\"\n";
  team_plan teams = {0};
  *launch = (formula_launch){0};
  if (target->kind != TARGET_HOST)
    TRY(plan_teams(caller, steps, target, &teams, launch));
  const char *skeleton = (const char *)kiln_formula_skeleton, *found = strstr(skeleton, mark);
  size_t length;
  char *text = NULL;
  FILE *out = open_memstream(&text, &length);
  if (out) {
    write_settings(out, steps, target, teams, *launch);
    fwrite(skeleton, 1, (size_t)(found - skeleton), out);
    write_steps(out, plan, steps);
    fputs(found + strlen(mark), out);
    const bool is_whole = !ferror(out);
    if (fclose(out) == 0 && is_whole && text) {
      *source = text;
      return KILN_OK;
    }
  }
  free(text);
  return FAIL(KILN_OUT_OF_MEMORY, caller, "no memory for a kernel's source");
}

kiln_status kiln_formula_source(const char *caller, const kiln_plan *plan, const kiln_target *target,
                                char **source, formula_launch *launch) {
  formula *steps;
  TRY(kiln_make_formula(caller, plan, &steps));
  const kiln_status status = write_source(caller, plan, steps, target, source, launch);
  free(steps);
  return status;
}

kiln_status kiln_build_formula(const char *caller, const kiln_plan *plan, const kiln_target *target,
                               kiln_jit_step *step, kiln_binary *binary, formula_launch *launch) {
  formula *steps;
  char *source;
  TRY(kiln_make_formula(caller, plan, &steps));
  static const kiln_target without_dots = {TARGET_HOST, "host-avx512"};
  target = has_bf16_dots(target) ? &without_dots : target;
  const char *const host_options[] = {"-Wno-psabi", is_tiny(steps) ? "-O3" : NULL, NULL};
  kiln_status status = write_source(caller, plan, steps, target, &source, launch);
  free(steps);
  TRY(status);
  status = step(
      &(kiln_jit_request){caller, target, source, target->kind == TARGET_HOST ? host_options : NULL}, binary);
  free(source);
  return status;
}
