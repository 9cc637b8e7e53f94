#include "common/vendor.h"
#include "runtime/device/hybrid.h"

DEVICE_ROUTES(KERNEL_ROUTES, HYBRID_ROUTE(NULL))
