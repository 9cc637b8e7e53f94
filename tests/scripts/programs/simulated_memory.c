/* Linked into the Python package with the simulator, for the arrays of tools/python/tests/simulated.py. */
#ifdef KILN_CUDA
#include "runtime/vendor/cuda.h"
#else
#include "runtime/vendor/rocm.h"
#endif
#include "tests/sim/sim.h"

#include <kiln.h>

#pragma GCC visibility push(default)

int test_select(int device) { return GPU(SetDevice)(device); }
int test_allocate(void **memory, size_t bytes) { return GPU(Malloc)(memory, bytes); }
int test_free(void *memory) { return GPU(Free)(memory); }
int test_create(void **stream) { return GPU(StreamCreateWithFlags)((void *)stream, GPU(StreamNonBlocking)); }
int test_destroy(void *stream) { return GPU(StreamDestroy)(stream); }
int test_wait(void *stream) { return GPU(StreamSynchronize)(stream); }

int test_copy(void *to, const void *from, size_t bytes, void *stream) {
  return GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyDefault), stream);
}

void test_shut_down(void) { kiln_shutdown(); }
int test_queued(void) { return (int)sim_queued_count(); }
