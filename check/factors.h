/* For the checks of operations that start from LU or Cholesky factors. */
#pragma once
#include "check/check.h"

/* Either triangle is a well conditioned factor. */
dense random_cholesky_factors(generator *source, int64_t n);
dense from_lu(dense factors); /* L U */
dense inverse_of_upper(dense u);
/* The 1-norm as LAPACK takes it. */
double norm_by_moduli(dense a);

/* |x a - I| / (n |x| |a|) */
double inverse_error(dense a, dense x);
/* Of a member's `rcond`, given its `anorm`, for the 1-norm of this inverse. */
double estimate_error(const trial *member, dense inverse);
