/* How a lane.h reaches the kernels of packet_kernel.h. Only the host's scalar lane does, which defines
 * HAS_PACKETS.
 */
#pragma once
#include "common/lane.h"

#ifdef LANES_scalar
#define HAS_PACKETS
#include "common/packet_kernel.h"

/* Unrolled kernels are smaller, so their code has none of this. */
LANE_FN bool is_beyond_registers(int rows) { return rows >= 8; }

LANE_FN bool takes_packets(matrix a) {
  return is_beyond_registers((int)max(a.rows, a.cols)) && a.rows > 0 && a.cols > 0 && kiln_packets.room;
}

/* Calls a kernel, whose last parameter is its room. Pivots and `info` are reals there, as in a lane. */
#define IN_PACKETS(kernel, ...) PACKET_KERNEL_FOR(kiln_packets.isa, kernel)(__VA_ARGS__, kiln_packets.room)

LANE_FN sheet sheet_of(matrix a) {
  return (sheet){(T_REAL *)a.first, a.rows, a.cols, a.row_step * (1 + T_CPLX), a.col_step * (1 + T_CPLX), 1};
}

LANE_FN sheet sheet_of_values(const value *first, int count) {
  return sheet_of(matrix_of((value *)first, count, 1, 1, count));
}
#endif
