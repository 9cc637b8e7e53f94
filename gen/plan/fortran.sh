# shellcheck shell=sh disable=SC2154,SC2016 # these functions use gen/plan/plan's variables, and $src is Ninja's too
# gen/plan/plan's statements for the Fortran module and its tests.

# compile_fortran NAME FLAGS [OBJECT]: compiles build/fortran/NAME.f90 after the object whose module it uses. Sets `object`.
compile_fortran() {
  object=build/fortran/$1.o
  statement "$object: fortran build/fortran/$1.f90${3:+ | $3}" name "$1" flags "$2"
}

write_fortran_settings() {
  setting fc "$FC"
  setting user_fcflags "$FCFLAGS"
  [ -z "$gfortran_libs" ] || setting fcflags "-std=f2018 -Wall -Wextra$([ "$werror" = no ] || echo ' -Werror')"
}

# Adds to `objects`.
plan_fortran_entries() {
  while read -r folder dtype name; do
    locate "$folder"
    emit fortran_entry "$dtype" "build/gen/$name/fortran_entry.c" "$op_file" '$src/gen/emit/fortran_shared.awk'
    compile "fortran/$name" "build/gen/$name/fortran_entry.c"
    add objects "$object"
  done <build/gen/variants
}

plan_fortran() {
  [ "$has_fortran" = yes ] || return 0
  mkdir -p build/fortran
  cp "$fortran_binding" build/fortran/ISO_Fortran_binding.h.new
  keep_if_same build/fortran/ISO_Fortran_binding.h
  write_fortran_settings

  statement 'build/fortran/kiln_core.f90: copy $src/runtime/fortran/kiln_core.f90'
  emit fortran - build/fortran/kiln.f90 "$op_files" '$src/gen/emit/fortran_shared.awk $src/include/kiln/core.h $src/include/kiln/flags.h $src/include/kiln/fusion.h $src/runtime/fortran/kiln_core.f90'
  compile_fortran kiln_core '-O2 -fPIC'
  compile_fortran kiln '-O2 -fPIC' "$object"
  compile_all fortran '-isystem build/fortran' 'runtime/fortran/*.c'
  plan_fortran_entries
  objects="build/fortran/kiln_core.o build/fortran/kiln.o$objects"
  statement "build/libkiln_fortran.a: archive$(only_asked_for "$objects")"
  [ -z "$ops" ] || statement "$whole/libkiln_fortran.a: archive $objects"
  add products build/libkiln_fortran.a
}

# link_fortran_tests PLATFORM[-sim] LIBRARY FLAGS: the C compiler links, as it knows its OpenMP runtime and sanitizers.
link_fortran_tests() {
  for name in $fortran_tests; do
    statement "build/fortran/$name-$1: link build/fortran/$name.o $trial_objects $whole/libkiln_fortran.a $2" \
      libs "$gfortran_libs $3"
    add fortran_programs "build/fortran/$name-$1"
  done
}

# After plan_simulated_tests, whose last simulator it borrows.
plan_fortran_tests() {
  [ -n "$gfortran_libs" ] || return 0
  traps='-O0 -ffpe-trap=invalid,zero,overflow'
  compile_all tests '' 'tests/fortran/*.c'
  trial_objects="build/fortran/trials.o$objects $check_objects" fortran_tests=interfaces
  statement 'build/fortran/trials.f90: copy $src/tests/fortran/trials.f90'
  compile_fortran trials "$traps" build/fortran/kiln.o
  emit fortran_test - build/fortran/interfaces.f90 "$op_files" '$src/gen/emit/fortran_shared.awk build/gen/variants.h'
  compile_fortran interfaces "$traps" build/fortran/trials.o
  by_hand=fused
  [ "$(grep -cE ' (dgetrf|zgetrf|dgetrs|dgesvd|dgtsv|dgemm|duniform)$' build/gen/variants)" != 7 ] || by_hand='fused arrays queues'
  ! has d "$dtypes" || by_hand="$by_hand sparse"
  for name in $by_hand; do
    statement "build/fortran/$name.f90: copy \$src/tests/fortran/$name.f90"
    compile_fortran "$name" "$traps -O2 -Wno-compare-reals" build/fortran/trials.o
    add fortran_tests "$name"
  done
  link_fortran_tests cpu "$whole/libkiln_cpu.a" ''
  fortran_tests=$(echo "$fortran_tests" | sed 's/ arrays//')
  if [ -n "$vendors" ]; then
    echo "character(*), parameter :: api = '$(echo "${vendors##* }" | sed s/rocm/hip/)'" >build/fortran/vendor.inc.new
    keep_if_same build/fortran/vendor.inc
    statement 'build/fortran/capture.f90: copy $src/tests/fortran/capture.f90'
    compile_fortran capture "$traps" 'build/fortran/trials.o build/fortran/vendor.inc'
    add fortran_tests capture
    link_fortran_tests "${vendors##* }-sim" "$simulator" "$simulator_libs"
  fi
  # shellcheck disable=SC2086 # one word a program
  printf '%s\n' $fortran_programs >build/fortran/programs
  statement "build/tests/fortran: copy \$src/tests/fortran/run |$fortran_programs"
  add tests build/tests/fortran
}
