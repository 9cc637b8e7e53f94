/* A formula's kernel, for the host or a device. runtime/fusion/formula_source.c writes its settings, and
   steps.inc: load_common, which fills the room that the batch shares, and compute, which does the rest. */
#include "fusion/formula/setting.h"

#include "fusion/common/arguments.h"

#include "dense/geqrf/lane.h"
#include "dense/gesv/lane.h"
#include "dense/gesvd/lane.h"
#include "dense/inverse/lane.h"
#include "dense/lstsq/lane.h"
#include "dense/posv/lane.h"
#include "dense/slogdet/lane.h"
#include "dense/syevd/lane.h"

#include "fusion/formula/crew.h"
#include "fusion/formula/pointwise.h"
#include "fusion/formula/products.h"
#include "fusion/formula/solvers.h"
#include "fusion/formula/tensors.h"

#if ON_HOST
#include "fusion/formula/host_moves.h"
#else
#include "fusion/formula/device_moves.h"
#endif

#include "steps.inc"

#if ON_HOST
#include "fusion/formula/host_kernel.h"
#else
#include "fusion/formula/device_kernel.h"
#endif
