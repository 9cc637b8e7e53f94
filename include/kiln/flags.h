/* The flags of Kiln's operations. No two share a value, so that swapped flags are refused. */
#ifndef KILN_FLAGS_H
#define KILN_FLAGS_H

typedef enum { KILN_LOWER = 101, KILN_UPPER = 102 } kiln_uplo;
typedef enum { KILN_LEFT = 111, KILN_RIGHT = 112 } kiln_side;
typedef enum { KILN_NONUNIT = 121, KILN_UNIT = 122 } kiln_diag;
typedef enum { KILN_NOTRANS = 131, KILN_TRANS = 132, KILN_CONJTRANS = 133 } kiln_op;
typedef enum { KILN_VALUES = 141, KILN_VECTORS = 142 } kiln_job;
typedef enum {
  KILN_MINDEGREE = 151,
  KILN_NATURAL = 152,
  KILN_RCM = 153,
  KILN_DISSECTION = 154
} kiln_ordering;
typedef enum { KILN_ONE_NORM = 161, KILN_INFINITY_NORM = 162 } kiln_norm;

#endif
