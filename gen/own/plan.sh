# shellcheck shell=sh disable=SC2154,SC2016,SC2034 # gen/own/command.sh sets the other names, and $src is Ninja's too
# Writes kiln-ops's build.ninja. A variant is planned as in Kiln's own build, and the runtime is Kiln's library.

# shellcheck source=gen/plan/ninja.sh
. "$src/gen/plan/ninja.sh"
# shellcheck source=gen/plan/variants.sh
. "$src/gen/plan/variants.sh"
# shellcheck source=gen/plan/users.sh
. "$src/gen/plan/users.sh"
# shellcheck source=gen/plan/fortran.sh
. "$src/gen/plan/fortran.sh"

# The simulator belongs to Kiln's own tests.
has_stand_in() { false; }
plan_simulated_kernels() { :; }

# Expands those of Kiln's headers that the operations and their tests include.
plan_own_headers() {
  variant_headers=$(cd "$src" && grep -lw T_VARIANT templates/common/*.h | tr '\n' ' ')
  reached=$({
    files 'templates/common/*.h' 'templates/common/default/*'
    while read -r op_file; do printf '%s\n' "${op_file%/*}"/*.[ch]; done <build/gen/user_op_files
  } | (cd "$src" && awk -f gen/plan/reach.awk) | grep '^templates/.*\.h$')
  for header in $reached; do
    ! has "$header" "$variant_headers" || continue
    for dtype in $dtypes; do expand "$dtype" - "\$src/$header" "build/gen/$dtype/${header#templates/}"; done
  done
  emit header - "include/$own.h" "$op_files"
}

# plan_registry NAME [FILE OF FURTHER VARIANTS]: sets `object`. Linked first, it takes the place of Kiln's.
plan_registry() {
  mkdir -p "build/gen/$1"
  awk '{ print "VARIANT(" $3 ")" }' build/gen/variants | sort -u - ${2:+"$2"} >"build/gen/$1/variants.h.new"
  keep_if_same "build/gen/$1/variants.h"
  compile "$1/registry" '$src/runtime/registry.c' "-Ibuild/gen/$1"
}

plan_own_fortran() {
  mkdir -p build/fortran
  write_fortran_settings
  emit fortran - "build/fortran/$own.f90" "$op_files" '$src/gen/emit/fortran_shared.awk'
  setting modules "$(quote "$modules")"
  compile_fortran "$own" '-O2 -fPIC -I$modules' "$(printf '%s' "$modules/kiln_core.mod" | escape_paths)"
  module=$(printf '%s' "$own" | tr '[:upper:]' '[:lower:]').mod objects=$object
  statement "include/$module: run | $object" script "cp build/fortran/$module include" pool ''
  plan_fortran_entries
  statement "lib${own}_fortran.a: archive $objects"
  add products "lib${own}_fortran.a include/$module"
}

# link_own PROGRAM PLATFORM OBJECTS LIBRARIES
link_own() {
  statement "$1: link $3 $own_registry$(list user_checks) \$kit/command.a lib${own}_$2.a \$libdir/libkiln_$2.a" \
    libs "$4 \$$2_libs"
  add products "$1"
}

# These list only the library's own operations.
plan_own_programs() {
  plan_registry own-variants
  own_registry=$object
  compile_all tests '$generic_test_cflags' 'tests/support/*.c' 'tests/generic/*.c'
  for platform in $platforms; do
    command=kiln-$platform
    [ "$wants_command" = no ] || link_own "${command%-cpu}" "$platform" '' ''
    [ "$wants_tests" = no ] || link_own "test-$platform" "$platform" "$objects$(list test_objects)" '$cmocka_libs'
  done
}

plan_own_library() {
  echo '# Written by kiln-ops.'
  found_libraries='' generated='' products=''
  echo "$own" >build/gen/own_library
  write_rules
  setting includes "-I$(quote "$src") -I$(quote "$includedir") -Ibuild/gen"
  setting kit "$kit"
  setting libdir "$libdir"
  setting generic_test_cflags "$cmocka_cflags $openmp_flags"
  # The calls' definitions and the tests need the declarations that <kiln.h> has for Kiln's own.
  for name in $platforms test; do echo "${name}_cflags = \$${name}_cflags -include include/$own.h"; done

  cp "$kit/names" build/gen/kiln_names
  find_user_op_files
  op_files=$(escape_paths <build/gen/user_op_files | tr '\n' ' ')
  set --
  while read -r op_file; do set -- "$@" "$op_file"; done <build/gen/user_op_files
  "$src/gen/emit/emit" list - build/gen/all_variants "$@"
  cut -d ' ' -f 1-3 build/gen/all_variants >build/gen/variants
  dtypes=$(cut -d ' ' -f 2 build/gen/variants | sort -u)
  unrolled_variants=$(awk '/ unrolled$/ { printf " %s", $3 }' build/gen/all_variants)

  plan_instruction_sets
  plan_own_headers
  plan_user_folders
  while read -r folder dtype name; do plan_variant "$folder" "$dtype" "$name"; done <build/gen/variants
  plan_registry all-variants "$kit/variants"
  for platform in $platforms; do
    statement "lib${own}_$platform.a: archive $object$host_objects$(list "${platform}_objects")"
    add products "lib${own}_$platform.a"
  done
  ! has fortran "$wanted" || plan_own_fortran
  plan_own_programs
  statement "generated: phony$generated"
  echo "default$products"
}
