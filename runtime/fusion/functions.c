#include "runtime/fusion/functions.h"

#include <string.h>

enum { FIRST = KILN_FN_NEGATE, LAST = KILN_FN_LSTSQ };

static const function_entry functions[] = {
    [KILN_FN_NEGATE - FIRST] = {"negate", 1, TAKES_NUMBERS},
    [KILN_FN_ABS - FIRST] = {"abs", 1, TAKES_NUMBERS},
    [KILN_FN_CEIL - FIRST] = {"ceil", 1, MAKES_WHOLE},
    [KILN_FN_FLOOR - FIRST] = {"floor", 1, MAKES_WHOLE},
    [KILN_FN_RELU - FIRST] = {"relu", 1, TAKES_NUMBERS},
    [KILN_FN_NOT - FIRST] = {"not", 1, TAKES_BOOLS},
    [KILN_FN_EXP - FIRST] = {"exp", 1, TAKES_FLOATS},
    [KILN_FN_EXPM1 - FIRST] = {"expm1", 1, TAKES_FLOATS},
    [KILN_FN_LOG - FIRST] = {"log", 1, TAKES_FLOATS},
    [KILN_FN_SQRT - FIRST] = {"sqrt", 1, TAKES_FLOATS},
    [KILN_FN_RSQRT - FIRST] = {"rsqrt", 1, TAKES_FLOATS},
    [KILN_FN_SIN - FIRST] = {"sin", 1, TAKES_FLOATS},
    [KILN_FN_COS - FIRST] = {"cos", 1, TAKES_FLOATS},
    [KILN_FN_TAN - FIRST] = {"tan", 1, TAKES_FLOATS},
    [KILN_FN_TANH - FIRST] = {"tanh", 1, TAKES_FLOATS},
    [KILN_FN_SIGMOID - FIRST] = {"sigmoid", 1, TAKES_FLOATS},
    [KILN_FN_ERF - FIRST] = {"erf", 1, TAKES_FLOATS},
    [KILN_FN_GELU - FIRST] = {"gelu", 1, TAKES_FLOATS},
    [KILN_FN_GELU_TANH - FIRST] = {"gelu_tanh", 1, TAKES_FLOATS},
    [KILN_FN_ADD - FIRST] = {"add", 2, TAKES_NUMBERS},
    [KILN_FN_SUBTRACT - FIRST] = {"subtract", 2, TAKES_NUMBERS},
    [KILN_FN_MULTIPLY - FIRST] = {"multiply", 2, TAKES_NUMBERS},
    [KILN_FN_DIVIDE - FIRST] = {"divide", 2, TAKES_FLOATS},
    [KILN_FN_POW - FIRST] = {"pow", 2, TAKES_FLOATS},
    [KILN_FN_MIN - FIRST] = {"min", 2, TAKES_NUMBERS},
    [KILN_FN_MAX - FIRST] = {"max", 2, TAKES_NUMBERS},
    [KILN_FN_EQUAL - FIRST] = {"equal", 2, COMPARES},
    [KILN_FN_NOT_EQUAL - FIRST] = {"not_equal", 2, COMPARES},
    [KILN_FN_LESS - FIRST] = {"less", 2, COMPARES},
    [KILN_FN_LESS_EQUAL - FIRST] = {"less_equal", 2, COMPARES},
    [KILN_FN_GREATER - FIRST] = {"greater", 2, COMPARES},
    [KILN_FN_GREATER_EQUAL - FIRST] = {"greater_equal", 2, COMPARES},
    [KILN_FN_AND - FIRST] = {"and", 2, TAKES_BOOLS},
    [KILN_FN_OR - FIRST] = {"or", 2, TAKES_BOOLS},
    [KILN_FN_MATMUL - FIRST] = {"matmul", 2, MULTIPLIES_MATRICES},
    [KILN_FN_SELECT - FIRST] = {"select", 3, SELECTS},
    [KILN_FN_CLAMP - FIRST] = {"clamp", 3, TAKES_NUMBERS},
    [KILN_FN_FLUSHING_MATMUL - FIRST] = {"flushing_matmul", 2, MULTIPLIES_MATRICES},
    [KILN_FN_TRANSPOSE - FIRST] = {"transpose", 1, ARRANGES},
    [KILN_FN_CONJ - FIRST] = {"conj", 1, ARRANGES},
    [KILN_FN_REAL - FIRST] = {"real", 1, ARRANGES},
    [KILN_FN_IMAG - FIRST] = {"imag", 1, ARRANGES},
    [KILN_FN_EYE - FIRST] = {"eye", 1, COMPUTES},
    [KILN_FN_DIAG - FIRST] = {"diag", 1, ARRANGES},
    [KILN_FN_TRACE - FIRST] = {"trace", 1, COMPUTES},
    [KILN_FN_SUM - FIRST] = {"sum", 1, COMPUTES},
    [KILN_FN_ROW_SUMS - FIRST] = {"row_sums", 1, COMPUTES},
    [KILN_FN_COL_SUMS - FIRST] = {"col_sums", 1, COMPUTES},
    [KILN_FN_INV - FIRST] = {"inv", 1, SOLVES},
    [KILN_FN_CHOLESKY - FIRST] = {"cholesky", 1, SOLVES},
    [KILN_FN_COMPLEX - FIRST] = {"complex", 2, COMPUTES},
    [KILN_FN_SOLVE - FIRST] = {"solve", 2, SOLVES},
    [KILN_FN_SOLVE_SPD - FIRST] = {"solve_spd", 2, SOLVES},
    [KILN_FN_SOLVE_LOWER - FIRST] = {"solve_lower", 2, SOLVES},
    [KILN_FN_SOLVE_UPPER - FIRST] = {"solve_upper", 2, SOLVES},
    [KILN_FN_EIGH - FIRST] = {"eigh", 1, SOLVES},
    [KILN_FN_QR - FIRST] = {"qr", 1, SOLVES},
    [KILN_FN_SVD - FIRST] = {"svd", 1, SOLVES},
    [KILN_FN_FAILURE - FIRST] = {"failure", 0, COMPUTES},
    [KILN_FN_DET - FIRST] = {"det", 1, SOLVES},
    [KILN_FN_LSTSQ - FIRST] = {"lstsq", 2, SOLVES},
};

static const char *const type_names[] = {
    [KILN_BOOL] = "bool", [KILN_I8] = "i8",   [KILN_I32] = "i32", [KILN_F16] = "f16",  [KILN_BF16] = "bf16",
    [KILN_F32] = "f32",   [KILN_F64] = "f64", [KILN_C64] = "c64", [KILN_C128] = "c128"};
enum { TYPE_COUNT = sizeof type_names / sizeof *type_names };

const function_entry *kiln_function_entry(kiln_function function) {
  return (int)function >= FIRST && (int)function <= LAST ? &functions[function - FIRST] : NULL;
}

kiln_function kiln_function_named(const char *name) {
  for (int function = FIRST; function <= LAST; function++)
    if (strcmp(functions[function - FIRST].name, name) == 0)
      return (kiln_function)function;
  return 0;
}

const char *kiln_graph_type_name(kiln_dtype dtype) {
  return (unsigned)dtype < TYPE_COUNT ? type_names[dtype] : NULL;
}

kiln_dtype kiln_graph_type_named(const char *name) {
  for (int dtype = 0; dtype < TYPE_COUNT; dtype++)
    if (type_names[dtype] && strcmp(type_names[dtype], name) == 0)
      return (kiln_dtype)dtype;
  return 0;
}
