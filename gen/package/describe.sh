# shellcheck shell=sh disable=SC2154 # the settings define what is not assigned here
# Describes a Kiln, in its build folder or installed, to CMake and to kiln-ops.

vendor_libs() { eval "printf '%s' \"\${$1_libs:-}\""; }
# The OpenMP runtime comes first, so that it also serves a LAPACK that was built for another.
host_libs="${openmp_runtime:-} $lapack $openmp_flags -pthread -ldl -lm $LIBS"

cmake_setting() { printf 'set(%s [==[%s]==])\n' "$1" "$2"; }

# write_cmake_config BINDIR LIBDIR INCLUDEDIR MODULES: the Fortran modules' folder is relative to INCLUDEDIR.
write_cmake_config() {
  cmake_setting _kiln_bindir "$1"
  cmake_setting _kiln_libdir "$2"
  cmake_setting _kiln_includedir "$3"
  cmake_setting _kiln_modules "$4"
  cmake_setting _kiln_has_fortran "$has_fortran"
  cmake_setting _kiln_platforms "$(echo "$platforms" | tr ' ' ';')"
  for platform in $platforms; do cmake_setting "_kiln_${platform}_libs" "$(vendor_libs "$platform")"; done
  cmake_setting _kiln_optional_libs "$optional_libs"
  cmake_setting _kiln_host_libs "$host_libs"
  cmake_setting _kiln_static_libs "$optional_static $lapack_static"
  echo
  cat "$src/gen/package/config.cmake"
}

# write_kiln_ops SOURCES KIT LIBDIR INCLUDEDIR MODULES: these are shell words, in which $bin is the script's folder.
# shellcheck disable=SC2016 # the script fills these in
write_kiln_ops() {
  printf '%s\n' '#!/bin/sh' "# Builds operations of your own, with this Kiln's settings. See kiln-ops --help." 'set -eu' \
    'bin=$(dirname "$(readlink -f "$0")")' "src=$1" "kit=$2" "libdir=$3" "includedir=$4" "modules=\$includedir/$5"
  save CC CPPFLAGS CFLAGS LDFLAGS LIBS AR M4 FC FCFLAGS werror platforms isas processor compiler_flags lane_flags \
    unroll_flags openmp_flags lapack optional_libs has_cmocka cmocka_cflags cmocka_libs has_fortran gfortran_libs \
    cuda_compiler cuda_cflags cuda_libs rocm_compiler rocm_cflags rocm_libs
  echo '. "$src/gen/own/command.sh"'
}
