# shellcheck shell=sh disable=SC2154 # tools/deps and configure's probes set the other names
# Which Debian packages tools/deps should install. Each missing_ function prints names, and judges by what works,
# wherever it came from.

links_any_lapack() {
  lapack_candidates >lapacks
  while read -r candidate; do
    if links_lapack "$candidate"; then return; fi
  done <lapacks
  return 1
}

missing_for_building() {
  logged "$CC --version" || echo gcc
  links '' '' "$empty_program" || echo libc6-dev
  logged "$M4 --version" || echo m4
  found ninja || found samu || echo ninja-build
  links_any_lapack || echo libopenblas-openmp-dev
}

missing_for_testing() {
  probe_cmocka
  [ "$has_cmocka" = yes ] || echo libcmocka-dev
}

# The build can do without these: the reference LAPACK is right, but slow.
missing_conveniences() {
  logged "$PKG_CONFIG --version" || echo pkg-config
  if found apt-get && links_any_lapack && ! links_lapack '' && ! lapack_candidates | grep -q openblas-openmp; then
    echo libopenblas-openmp-dev
  fi
  for library in $optional_libraries; do
    describe_library "$library"
    "find_$library" '' || echo "$package"
  done
}

# Tests that lack these are skipped.
missing_test_conveniences() {
  missing_conveniences
  found c++ || echo g++
  set -- /usr/lib/*/lapack64/liblapack64.so.3
  [ -e "$1" ] || echo liblapack64-3
  set -- /usr/lib/*/lapack/xlintstd
  [ -e "$1" ] || echo liblapack-test
  # Those programs need the reference libraries: OpenBLAS's calls of its own routines pass the tests' shim by.
  set -- /usr/lib/*/lapack/liblapack.so.3
  [ -e "$1" ] || echo liblapack3
  set -- /usr/lib/*/blas/libblas.so.3
  [ -e "$1" ] || echo libblas3
}

missing_for_lint() {
  for tool in clang clang-format clang-tidy shellcheck; do found $tool || echo $tool; done
  (CC=clang && links -fopenmp '' '#include <omp.h>
int main(void) { return omp_get_max_threads(); }') || echo libomp-dev
  (CC=clang && links -fsanitize=address '' 'int main(void) { return 0; }') || echo libclang-rt-dev
}

# Tests that lack these are skipped.
missing_for_examples() {
  found cmake || echo cmake
  found git || echo git
  found make || echo make
  found ip || echo iproute2
  found mpirun || echo openmpi-bin
  (CC=mpicc && compiles '' '#include <mpi.h>') || echo libopenmpi-dev
  compiles '' '#include <cvode/cvode.h>' || echo libsundials-dev
  found gfortran || echo gfortran
  logged "$PKG_CONFIG --exists eigen3" || echo libeigen3-dev
}

missing_for_aarch64() {
  found aarch64-linux-gnu-gcc || echo gcc-aarch64-linux-gnu
  [ -e /usr/aarch64-linux-gnu/include/stdio.h ] || echo libc6-dev-arm64-cross
  found qemu-aarch64 || echo qemu-user
}

has_libxsmm() { compiles '' '#include <libxsmm.h>'; }

missing_for_peers() {
  compiles '' '#include <Random123/threefry.h>' || echo librandom123-dev
  logged "$PKG_CONFIG --exists eigen3" || echo libeigen3-dev
  [ "$(uname -m)" != x86_64 ] || has_libxsmm || echo libxsmm-dev
  found c++ || echo g++
}

missing_for_pip() { logged 'python3 -m pip --version' || echo python3-pip; }

missing_for_venv() { logged 'python3 -c "import ensurepip, venv"' || echo python3-venv; }

missing_for_rocm() {
  set -- hipcc libamdhip64-dev libhipsparse-dev rocm-device-libs
  borrows_rocm_libraries || set -- "$@" libhipblas-dev libhipsolver-dev
  for package; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || echo "$package"
  done
}
