# shellcheck shell=sh disable=SC2034,SC2154 # these functions read and set configure's variables
# configure's probes for what every build needs.

empty_program='int main(void) { return 0; }'

missing() { fail "$1. On Debian or Ubuntu: apt-get install $2 (tools/deps does this). See config.log."; }

probe_tools() {
  logged "awk 'BEGIN { exit 0 }'" || missing "awk was not found" mawk
  logged "$M4 -P -s -E </dev/null" || missing "GNU m4 was not found as '$M4'" m4
  logged "ninja --version || samu --version" || missing "Ninja was not found" ninja-build
}

probe_compiler() {
  links -std=c11 '' "$empty_program" || missing "the C11 compiler '$CC' cannot build a program" "gcc libc6-dev"
  logged "$AR rcs build/probe/probe.a" || missing "the archiver '$AR' does not work" binutils
  compiles '' 'typedef double pair __attribute__((vector_size(16)));
typedef int ints __attribute__((vector_size(8)));
ints convert(pair x) { return __builtin_convertvector(x, ints); }' ||
    fail "'$CC' lacks vector extensions: use gcc 9 or later, or clang"
  compiles '' '#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__)
#error
#endif
int probe;' || fail "-ffast-math, or a part of it, is among the flags; Kiln's results depend on IEEE arithmetic"

  processor=other
  for candidate in x86_64 aarch64; do
    if compiles '' "int probe = __${candidate}__;"; then processor=$candidate; fi
  done

  # gcc's rewriting of loop addresses costs short loops more in set-up than it saves them.
  lane_flags=''
  if compiles '-Werror -fno-ivopts' "$empty_program"; then lane_flags=-fno-ivopts; fi
  # It also copies a structure of vectors 16 bytes at a time, and the next load of a whole vector then stalls.
  # Later releases have one option for both, and warn of the other even under -Werror.
  for flag in -mmove-max=512 -mstore-max=512; do
    if compiles_silently $flag "$empty_program"; then lane_flags="$lane_flags $flag"; fi
  done

  # In an unrolled kernel, every loop with a constant count should go: gcc's words for that, and clang's. gcc cannot
  # tell that gemm with a beta of 0 leaves its output unread.
  unroll_flags=''
  for flags in '-fpeel-loops --param=max-completely-peeled-insns=4000 -Wno-maybe-uninitialized' \
    '-mllvm -unroll-threshold=4000'; do
    if compiles "-Werror $flags" "$empty_program"; then unroll_flags=$flags; fi
  done

  compiler_flags=''
  # Line tables alone, unless CFLAGS asks for more: inlined kernels have very large debugging records.
  for flag in -gno-column-info -gno-inline-points -gno-statement-frontiers -Wpass-failed; do
    if compiles "-Werror $flag" "$empty_program"; then
      compiler_flags="$compiler_flags $(echo "$flag" | sed 's/^-W/-Wno-/')"
    fi
  done
}

choose_variants() {
  for dtype in ${dtypes:=s d c z}; do
    has "$dtype" 's d c z' || fail "--dtypes: '$dtype' is not one of s, d, c, z"
  done

  known=''
  for op_file in "$src"/templates/*/*/*.op; do
    folder=${op_file%/*}
    family=${folder%/*}
    has "${family##*/}" "$known" || known="$known ${family##*/}"
    known="$known ${folder##*/}"
  done
  known="$known lstm $all_extras" # lstm stands for its three passes
  [ -z "$template_folders" ] || known="$known user $(list_user_op_files | sed 's|.*/||; s/\.op$//' | tr '\n' ' ')"
  for op in $ops; do
    has "$op" "$known" || fail "--ops: '$op' is not one of:$known"
  done

  known='' requested=$isas isas=''
  while read -r isa short_batch target flags; do
    { [ "$short_batch" != - ] && has "$target" "any $processor"; } || continue
    known="$known $isa"
    [ -z "$requested" ] || has "$isa" "$requested" || continue
    if compiles "$flags" "$empty_program"; then
      isas="${isas:+$isas }$isa"
    elif [ -n "$requested" ]; then
      fail "--isas: '$CC' cannot compile for $isa"
    fi
  done <"$src/gen/isas.tab"
  for isa in $requested; do
    has "$isa" "$known" || fail "--isas: '$isa' is not one of this target's:$known"
  done
}

probe_openmp() {
  openmp_flags='' openmp_runtime=''
  [ "$openmp" = yes ] || return 0
  openmp_flags=-fopenmp
  links $openmp_flags '' '#include <omp.h>
int main(void) { return omp_get_max_threads(); }' ||
    missing "'$CC' has no OpenMP; add it, or configure --without-openmp" "libomp-dev (for clang)"

  # gcc and gfortran link GNU's runtime, which lacks what clang's code calls. LLVM's serves both, so users get its name.
  compiles '' 'int probe = __clang__;' || return 0
  for file in "$(eval "$CC -print-file-name=libomp.so")" "$(eval "$CC -print-resource-dir")/../../libomp.so"; do
    [ -f "$file" ] || continue
    folder=$(quote "$(cd -P "${file%/*}" && pwd)")
    openmp_runtime="-L$folder -Wl,-rpath,$folder -lomp"
    break
  done
}

links_lapack() {
  links "$openmp_flags" "$1 -lm" 'void ilaver_(void), zgetrf2_(void), strsm_(void);
int main(void) { ilaver_(); zgetrf2_(); strsm_(); return 0; }'
}

# Prints ways to link LAPACK, best first. None at all comes first, for compiler wrappers that add their own.
lapack_candidates() {
  echo
  # Debian keeps each threading in a folder of its own, and -lopenblas alone may be any of them.
  if [ "$openmp" = yes ]; then threading=openmp; else threading=serial; fi
  folder=/usr/lib/$(eval "$CC -print-multiarch" 2>/dev/null || true)/openblas-$threading
  [ ! -d "$folder" ] || echo "-L$folder -Wl,-rpath,$folder -lopenblas"
  [ "$openmp" = no ] || printf '%s\n' -lopenblaso -lopenblas_openmp
  eval "$PKG_CONFIG --libs openblas" 2>/dev/null || true
  printf '%s\n' -lopenblas -lflexiblas '-llapack -lblas'
}

probe_lapack() {
  if [ "$lapack" != auto ]; then
    links_lapack "$lapack" || fail "LAPACK and BLAS do not link with '$lapack'. See config.log."
  else
    lapack_candidates >build/probe/lapacks
    while read -r candidate; do
      if links_lapack "$candidate"; then
        lapack=$candidate
        break
      fi
    done <build/probe/lapacks
    [ "$lapack" != auto ] || missing "LAPACK was not found; give --with-lapack=FLAGS" libopenblas-openmp-dev
  fi

  if [ "$openmp" = yes ] && links '' "$lapack" 'int openblas_get_parallel(void);
int main(void) { return openblas_get_parallel(); }'; then
    case $lapack in
    *openmp* | *openblaso*) ;;
    *) warn "if this OpenBLAS has threads of its own, they will nest in Kiln's; an OpenMP build's do not" ;;
    esac
  fi

  lapack_static=''
  if links '' '-lgfortran -lm' "$empty_program"; then lapack_static='-lgfortran -lm'; fi
}

probe_cmocka() {
  cmocka_cflags=$(eval "$PKG_CONFIG --cflags cmocka" 2>/dev/null || true)
  # CMocka 2 deprecates assertions whose successors CMocka 1 lacks.
  cmocka_cflags="$cmocka_cflags -DCMOCKA_DISABLE_DEPRECATION_WARNINGS"
  cmocka_libs=$(eval "$PKG_CONFIG --libs cmocka" 2>/dev/null || echo -lcmocka)
  has_cmocka=no
  if links "$cmocka_cflags" "$cmocka_libs" '#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
int main(void) { assert_true(1); return 0; }'; then has_cmocka=yes; fi
}
