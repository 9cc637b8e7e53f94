# shellcheck shell=sh disable=SC2154,SC2034 # these functions share gen/plan/plan's variables
# What --ops leaves out of the libraries and the command, besides variants.

# Tests, benchmarks and examples use every extra, so they link libraries that lack only variants, from this folder.
whole=build${ops:+/whole}

# Sets `folders`, the chosen operations', and `reached`, the templates that those use.
find_reached() {
  folders=$(cut -d ' ' -f 1 build/gen/variants | sort -u | tr '\n' ' ') reached=''
  [ -n "$ops" ] || return 0
  reached=$(for folder in $folders; do files "templates/$folder/*.[ch]" "templates/${folder%/*}/default/*"; done |
    (cd "$src" && awk -v packets="$(echo templates/*/*/*packets.c)" -f gen/plan/reach.awk) | tr '\n' ' ')
}

is_reached() { [ -z "$ops" ] || has "$1" "$reached"; }
has_family() { case " $folders" in *" $1/"*) ;; *) return 1 ;; esac }

# is_asked_for OBJECT
is_asked_for() {
  # Without --ops, the tests link these same libraries.
  [ -n "$ops" ] || case $1 in */absent/fusion.o | */absent/sparse_lu.o) ;; *) return 0 ;; esac
  case $1 in
  */?sparse_lu_*_*.o | */fortran/?sparse_lu_*) ;; # a user's operation
  */absent/fusion.o) ! has_extra fusion ;;
  */absent/sparse_lu.o) ! has_extra sparse_lu ;;
  */templates/*/check.o) folder=${1#*/templates/} && has "${folder%/*}" "$folders" ;;
  */runtime/sparse/lu/* | */runtime/sparse/device/lu.o | */?sparse_lu_* | */sparse_lu_skeleton.o | */sparse_lu.o)
    has_extra sparse_lu
    ;;
  */runtime/sparse/qr/* | */runtime/sparse/device/qr.o | */optional/suitesparse/*) has sparse/csrlsvqr "$folders" ;;
  */runtime/sparse/pattern.o) has_family sparse || has_extra sparse_lu ;;
  */runtime/sparse/* | */pattern_image.o) has_family sparse ;;
  */check/sparse.o) has_family sparse || has_extra sparse_lu ;;
  */check/band*.o) has_family banded || has_family tridiagonal ;;
  */check/threefry.o) has_family random || has_family rnn ;;
  */runtime/rnn/* | */fortran/rnn.o | */check/lstm*.o) has_family rnn ;;
  */runtime/fusion/* | */host/*_skeleton.o | */fortran/fusion.o | */kiln/fuse.o | */kiln/declaration.o | */kiln/check_fusion.o)
    has_extra fusion
    ;;
  */runtime/group/* | */fortran/group.o) has_extra group ;;
  */runtime/external/* | */triton.pb-c.o) has_extra external ;;
  */runtime/jit/*) has_extra fusion || has_extra external || has_extra sparse_lu ;;
  esac
}

# only_asked_for OBJECTS
only_asked_for() { for object in $1; do ! is_asked_for "$object" || printf ' %s' "$object"; done; }
