#pragma once
#include "tools/kiln/target.h"

#define NO_FUSION "this build has no fused kernels: add fusion to configure's --ops"

/* Runs a few fused graphs against plain C, prints a row for each, and adds to the two counts. */
void check_fusions(const target *where, int *rows, int *passed);
