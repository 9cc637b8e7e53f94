/* An element's modulus and phase, whose squares neither overflow nor underflow. */
#pragma once
#include "common/lane.h"

LANE_FN real modulus_of(value z) {
  if (!T_CPLX)
    return one_norm(z);
  const real factor = normaliser(one_norm(z));
  return over(square_root(plus_square(splat(0), scaled(z, factor))), factor);
}

/* z / |z|, or 1 for a zero. It is exact for a real or imaginary z. */
LANE_FN value phase_of(value z) {
  if (!T_CPLX)
    return from_real(choose(less(real_part(z), splat(0)), splat(-1), splat(1)));
  const value near_one = choose_value(is_zero(z), from_real(splat(1)), scaled(z, normaliser(one_norm(z))));
  const real length = square_root(plus_square(splat(0), near_one));
  return value_of(over(real_part(near_one), length), over(imaginary_part(near_one), length));
}
