/* The command's fused kernels, in a build whose --ops leaves them out. */
#include "tools/kiln/check_fusion.h"
#include "tools/kiln/commands.h"
#include "tools/kiln/failure.h"

bool fuse_command(command_line *line) {
  (void)line;
  return FAILURE(NO_FUSION);
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
void check_fusions(const target *where, int *rows, int *passed) { (void)where, (void)rows, (void)passed; }
