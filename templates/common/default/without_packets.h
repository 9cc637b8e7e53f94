/* A user's operation finds this as "common/packet_calls.h". It has no route to the packet kernels, and the
   library may have been built without them. */
#pragma once
#include "common/lane.h"
