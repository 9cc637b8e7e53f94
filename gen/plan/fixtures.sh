# shellcheck shell=sh disable=SC2154,SC2016 # these functions use gen/plan/plan's variables, and $src is Ninja's too
# gen/plan/plan's statements for the shared libraries that tests load, which go in build/fixtures.

# expand_fixture FOLDER: its routines are templates. Sets `routines` to their expansions, under build/gen.
expand_fixture() {
  routines=''
  for template in $(files "$1/routines/*.c"); do
    for dtype in $dtypes; do
      expand "$dtype" - "\$src/$template" "build/gen/$dtype/$template"
      routines="$routines $dtype/$template"
    done
  done
}

# compile_fixture NAME FOLDER FLAGS: after expand_fixture. Sets `objects`.
compile_fixture() {
  compile_all "$1" "$3" "$2/*.c"
  for routine in $routines; do
    compile "$1/${routine%.c}" "build/gen/$routine" "-Ibuild/gen/${routine%%/*} $3"
    objects="$objects $object"
  done
}

# It takes its LAPACK from the program that it is loaded into.
plan_lapack_shim() {
  expand_fixture tests/lapack
  compile_fixture lapack-shim tests/lapack ''
  statement "build/fixtures/lapack-shim.so: link$objects $whole/libkiln_cpu.a" \
    host_libs '-shared $openmp_flags -pthread -ldl -lm'
}

plan_magma_stand_ins() {
  expand_fixture tests/magma
  compile_fixture magma32 tests/magma ''
  statement "build/fixtures/magma32.so: link$objects" libs -shared
  compile_fixture magma64 tests/magma -DMAGMA_ILP64
  statement "build/fixtures/magma64.so: link$objects" libs -shared
  add stand_ins 'build/fixtures/magma32.so build/fixtures/magma64.so'
}

plan_marker_mocks() {
  for markers in nvtx roctx; do
    compile_all "$markers" "-DPUSH=${markers}RangePushA -DPOP=${markers}RangePop" 'tests/group/markers/*.c'
    statement "build/fixtures/$markers.so: link$objects" libs -shared
    add stand_ins "build/fixtures/$markers.so"
  done
}

# The manual's examples in C, which the files in tests/manual include. They join the suite if every variant is built.
plan_manual_tests() {
  [ -d "$src/docs" ] || return 0
  # shellcheck disable=SC2013 # one word a block
  for block in $(cat "$src"/tests/manual/*.c | sed -n 's|^#include "manual/\(.*\)\.inc"|\1|p' | sort -u); do
    statement "build/gen/manual/$block.inc: run $(inputs "docs/${block%-*}.md" "${block%-*}.md")| \$src/tests/manual/block" \
      script "\$quoted_src/tests/manual/block ${block##*-} >build/gen/manual/$block.inc" pool ''
    add generated "build/gen/manual/$block.inc"
  done
  compile_all tests '$test_cflags' 'tests/manual/*.c'
  if [ -z "$ops" ] && [ "$dtypes" = 's d c z' ] && has suitesparse "$found_libraries"; then add suite "$objects"; fi
}

# They link only in a build by clang with CFLAGS=-fsanitize=fuzzer-no-link, as tests/scripts/sanitizers makes.
plan_fuzzers() {
  readers=$(printf ' build/obj/tools/tools/kiln/%s.o' array failure lines matrix_market npy)
  for source in $(files 'tests/fuzz/*.c'); do
    compile "${source%.c}" "\$src/$source"
    link "build/fuzz/$(basename "$source" .c)" cpu "$object$readers $check_objects" -fsanitize=fuzzer
    add fuzzers "build/fuzz/$(basename "$source" .c)"
  done
  statement "fuzzers: phony$fuzzers"
}
