# shellcheck shell=sh disable=SC2154 # the script defines the other names
# The operation of docs/own-operations.md, and the program that calls it.

# write_my_ops: the page's blocks, in ./my-ops.
write_my_ops() {
  mkdir -p my-ops/mahalanobis
  for place in 1:mahalanobis.op 2:lane.h 3:test.c; do
    "$here/../manual/block" "${place%:*}" "$here/../../docs/own-operations.md" >"my-ops/mahalanobis/${place#*:}"
  done
}

# finds_distance PROGRAM DISTANCE: for programs/mahalanobis.c.
finds_distance() {
  quietly "$1"
  [ "$(head -n 1 output)" = "$2 $2" ] || fail "the distance should be $2:" "$(head -n 1 output)"
}

double_the_distance() { sed -i 's/square_root(squares)/times(splat(2), &)/' my-ops/mahalanobis/lane.h; }
