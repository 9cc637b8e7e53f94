# shellcheck shell=sh disable=SC2154,SC2016 # these functions use gen/plan/plan's variables, and $src is Ninja's too
# gen/plan/plan's statements for the device simulator, and for the tests that need a vendor's headers.

# Kernels trap on a misaligned access, as a device does. GCC's vectoriser can fuse in spite of
# -ffp-contract=off, and without -mfma each fma is a call.
simulated_kernel_flags='-fsanitize=alignment -fsanitize-undefined-trap-on-error'
simulated_kernel_flags="$simulated_kernel_flags -fno-tree-vectorize -fno-tree-slp-vectorize"
if [ "$processor" = x86_64 ] && grep -qsw fma /proc/cpuinfo; then
  simulated_kernel_flags="$simulated_kernel_flags -mfma"
fi

# has_stand_in VENDOR DTYPE: each vendor keeps the dtype that tests/support/tiers.c gives its simulator.
has_stand_in() { [ "$split_images" = yes ] && ! has "$1/$2" 'cuda/any cuda/d rocm/any rocm/c'; }

# plan_simulated_kernels VENDOR NAME SOURCE FLAGS [DTYPE]: compiles an image's source for the host, once for both vendors.
# Forced inlining would double the time that takes. Without it, gcc loses sight of sizes and doubts indices.
plan_simulated_kernels() {
  haste='' # for kernels that few tests run
  if has_stand_in cuda "${5:-any}" && has_stand_in rocm "${5:-any}"; then haste=' -Og -w'; fi
  [ "$1" != "${vendors##* }" ] ||
    compile "sim/$2" "$3" "$4 -Dalways_inline=unused -Wno-array-bounds -include tests/sim/kernel.h $simulated_kernel_flags$haste"
  add "$1_simulated_kernels" "build/obj/sim/$2.o"
}

# plan_device_tests VENDOR: lists them in VENDOR_tests.
plan_device_tests() {
  compile_all "$1" "\$test_cflags \$$1_cflags" 'tests/device/*.c'
  add "$1_tests" "$objects"
}

# Writes the command that compiles a kernel for the simulator at run time. Its results go when they are stale.
plan_simulated_compiling() {
  mkdir -p build/fixtures
  cat >build/fixtures/sim-cc.new <<END
#!/bin/sh
exec $CC -std=c11 -Og -fPIC -shared -nostdlib -pipe -ffp-contract=off -fno-math-errno $simulated_kernel_flags \\
  -Werror=implicit-function-declaration -I$(quote "$(cd "$src" && pwd)") -include tests/sim/jit_kernel.h "\$@"
END
  chmod +x build/fixtures/sim-cc.new
  keep_if_same build/fixtures/sim-cc
  headers=$(printf ' $src/tests/sim/%s.h' attachment builtins jit_kernel kernel)
  statement "build/fixtures/sim-cache/stamp: run | build/fixtures/sim-cc$headers" \
    script 'rm -rf build/fixtures/sim-cache/* && touch build/fixtures/sim-cache/stamp'
}

# plan_simulator VENDOR: sets `simulator` and `simulator_libs`, and links the kiln command and the benchmarks with it.
plan_simulator() {
  compile "$1-sim/compiler" '$src/tests/sim/compiler/compiler.c' "\$$1_cflags"
  statement "build/fixtures/$1-compiler.so: link $object" host_libs '-shared -ldl'
  compile_all "$1-sim" "\$$1_cflags \$openmp_flags" 'tests/sim/*.c'
  # shellcheck disable=SC2046,SC2086 # one word an object
  printf '%s\n' $objects $(list "$1_simulated_kernels") >"build/fixtures/$1-simulator" # for scripts that link it
  simulator="$objects$(list "$1_simulated_kernels") $whole/libkiln_$1.a | \$src/tests/sim/exports"
  simulator="$simulator || build/fixtures/$1-compiler.so build/fixtures/sim-cache/stamp"
  simulator_libs='-Wl,--dynamic-list=$quoted_src/tests/sim/exports -ldl'
  statement "build/tests/kiln-$1-sim: link $command_objects $check_objects $simulator" libs "$simulator_libs"
  statement "build/tests/kiln-benchmark-$1-sim: link$(list "$1_benchmark") $simulator" libs "$simulator_libs"
  statement "build/tests/kiln-benchmark-fusion-$1-sim: link$(list "$1_fusion_benchmark") $simulator" libs "$simulator_libs"
  add simulated_commands "build/tests/kiln-$1-sim build/tests/kiln-benchmark-$1-sim build/tests/kiln-benchmark-fusion-$1-sim"
}

# plan_triton_probe VENDOR: after plan_simulator. Only tests/scripts/triton builds it.
plan_triton_probe() {
  compile "$1-sim/triton-probe" '$src/tests/triton/probe/main.c' "\$$1_cflags"
  statement "build/tests/triton-probe-$1-sim: link $object $simulator" libs \
    "$simulator_libs$(printf ' -Wl,--wrap=%s' sim_read_image sim_attachment_of sim_submit_launch kiln_external_launch)"
}

# plan_simulator_tests VENDOR: sets `objects`. The library is planned by now, so the image stays out of it.
plan_simulator_tests() {
  plan_image "$1" planted '$src/tests/sim/planted/kernels/planted.c' ''
  compile_all "$1-sim" "\$test_cflags \$$1_cflags" 'tests/sim/planted/*.c' 'tests/sim/runtime/*.c'
  objects="$objects build/obj/$1/planted_image.o build/obj/sim/planted.o"
}

# plan_simulated_tests OBJECTS: those that every test program has.
plan_simulated_tests() {
  [ -n "$vendors" ] || return 0
  plan_simulated_compiling
  for vendor in $vendors; do
    plan_simulator "$vendor"
    plan_triton_probe "$vendor"
    plan_simulated_xla_tests "$vendor"
    plan_simulator_tests "$vendor"
    statement "build/tests/$vendor-sim: link $1$(list "${vendor}_tests")$objects $simulator$stand_ins" \
      libs "\$cmocka_libs \$wrapped $simulator_libs"
    add tests "build/tests/$vendor-sim"
  done
  statement "build/tests/sim-commands: copy \$src/tests/sim/runtime/commands |$simulated_commands"
  add tests build/tests/sim-commands
}
