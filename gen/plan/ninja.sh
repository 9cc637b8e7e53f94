# shellcheck shell=sh disable=SC2154,SC2016,SC2034 # the settings define what is not assigned here, and $src is Ninja's too
# What gen/plan/plan and kiln-ops both need to write a build.ninja.

LC_ALL=C
export LC_ALL
vendors=${platforms#cpu}
op_reader=$(printf ' $src/gen/%s' op/parse.awk op/unroll.awk dtypes.tab flags.tab limits.tab)
renamer='$src/gen/expand/names.awk $src/gen/expand/rename.awk'

# ---- Writing Ninja ----

setting() { printf '%s = %s\n' "$1" "$(printf '%s' "$2" | sed 's/\$/$$/g')"; }

# Filters paths, one to a line, into what a build statement needs.
escape_paths() { sed 's/[$ :]/$&/g'; }

# statement TEXT [VARIABLE VALUE]...
statement() {
  printf 'build %s\n' "$1"
  shift
  while [ $# -gt 0 ]; do
    printf '  %s = %s\n' "$1" "$2"
    shift 2
  done
}

# compile OBJECT SOURCE [FLAGS]: sets `object`.
compile() {
  object=build/obj/$1.o
  statement "$object: cc $2 || generated" flags "${3:-}"
}

# expand DTYPE VARIANT TEMPLATE OUTPUT [NAMES]
expand() {
  statement "$4: expand $3 | \$src/gen/expand/expand \$src/gen/prelude.m4 \$src/gen/expand/lint.awk \$src/gen/dtypes.tab${5:+ $5 $renamer}" \
    dtype "$1" variant "$2" ${5:+names "$5"}
  case $4 in *.h) generated="$generated $4" ;; esac
}

# emit EMITTER DTYPE OUTPUT OP_FILES [OTHER INPUT]
emit() {
  statement "$3: emit $4 | ${5:-} \$src/gen/emit/emit \$src/gen/emit/$1.awk $op_reader" emitter "$1" dtype "$2"
  case $3 in *.h) generated="$generated $3" ;; esac
}

# files PATTERN...: those of the tree's files that exist, relative to its root.
files() {
  (cd "$src" && for pattern; do
    for file in $pattern; do [ ! -e "$file" ] || echo "$file"; done
  done)
}

# inputs PATTERN...: the same files, as a build statement names them.
inputs() { files "$@" | sed 's|^|$src/|' | tr '\n' ' '; }

# compile_all FOLDER FLAGS PATTERN...: sets `objects`.
compile_all() {
  into=$1 with=$2 objects=''
  shift 2
  for source in $(files "$@"); do
    compile "$into/${source%.c}" "\$src/$source" "$with"
    objects="$objects $object"
  done
}

# add LIST WORDS: appends to the variable named LIST.
add() { eval "$1=\"\${$1:-} \$2\""; }
list() { eval "printf '%s' \"\${$1:-}\""; }

keep_if_same() { if cmp -s "$1.new" "$1"; then rm "$1.new"; else mv "$1.new" "$1"; fi; }

# ---- What every plan has ----

# Sets `lanes`, every set of lane kernels, with their flags in Ninja's lanes_flags_NAME, and writes isas.h.
plan_instruction_sets() {
  lanes='' choices='' each='' unrolled='' each_unrolled='' packets='' each_packets='' needed=$isas
  while read -r isa short_batch target flags; do
    { has "$isa" "$needed" && has "$target" "any $processor"; } || continue
    lanes="$lanes $isa" each="$each X($isa, context)"
    [ "$isa" = baseline ] || unrolled="$unrolled $isa" each_unrolled="$each_unrolled X($isa, context)"
    has "$isa" 'baseline scalar' || packets="$packets $isa" each_packets="$each_packets X($isa, context)"
    setting "lanes_flags_$isa" "-DLANES_$isa $flags $lane_flags"
    [ "$short_batch" = - ] || choices="$choices X($isa, $short_batch)" needed="$needed $short_batch"
  done <"$src/gen/isas.tab"
  {
    printf '#define EACH_%s(X, context)%s\n' LANES "$each" UNROLLED "$each_unrolled" PACKETS "$each_packets"
    echo "#define EACH_ISA(X)$choices"
    for isa in $lanes; do echo "#define HAS_LANES_$isa"; done
  } >build/gen/isas.h.new
  keep_if_same build/gen/isas.h
}

# plan_image VENDOR NAME SOURCE FLAGS [DTYPE]: compiles device source, and embeds it as kiln_NAME_image.
plan_image() {
  image=build/images/$1/$2
  case $1 in
  cuda) list_headers="-MD -MF $image.d" ;;
  # clang 21's driver ignores -MD when it compiles for the device alone, so its front end is asked.
  rocm) list_headers=$(printf ' -Xclang %s' -dependency-file "$image.d" -MT "$image" -sys-header-deps) ;;
  esac
  if has_stand_in "$1" "${5:-any}"; then
    statement "$image: stand_in build/obj/sim/$2.o"
  else
    statement "$image: image $3 | \$src/gen/inspect || generated" platform "$1" device_cc "\$$1_compiler" flags "$4" \
      list_headers "$list_headers"
  fi
  statement "build/images/$1/$2.c: embed build/images/$1/$2 | \$src/gen/emit/embed" symbol "kiln_$2_image"
  compile "$1/$2_image" "build/images/$1/$2.c"
  add "$1_objects" "$object"
  plan_simulated_kernels "$@"
}

# Configure's settings, and then the rules.
write_rules() {
  setting src "$src"
  setting quoted_src "$(quote "$src")"
  setting m4 "$(quote "$M4")"
  setting cc "$CC"
  setting quoted_cc "$(quote "$CC")"
  setting ar "$AR"
  setting probed_cflags "$compiler_flags$([ "$werror" = no ] || echo ' -Werror')"
  setting user_cflags "$CPPFLAGS $CFLAGS"
  setting ldflags "$LDFLAGS"
  setting host_libs "$optional_libs $lapack $openmp_flags -pthread -ldl -lm $LIBS"
  setting test_cflags "$cmocka_cflags $openmp_flags"
  for name in invocation werror protoc openmp_flags cmocka_libs cuda_compiler cuda_cflags cuda_libs rocm_compiler \
    rocm_cflags rocm_libs cuda_fusion_rival_libs; do
    setting "$name" "$(list "$name")"
  done
  for library in $found_libraries; do setting "${library}_cflags" "$(list "${library}_cflags")"; done
  cat "$src/build.ninja.in"
}
