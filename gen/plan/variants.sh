# shellcheck shell=sh disable=SC2154,SC2016 # these functions use gen/plan/plan's variables, and $src is Ninja's too
# gen/plan/plan's statements for each variant of each operation.

# is_chosen FAMILY/OPERATION
is_chosen() { [ -z "$ops" ] || has "${1#*/}" "$ops" || has "${1%/*}" "$ops"; }

# The three passes of the LSTM share their kernels, so they come together.
wants_lstm() { is_chosen rnn/lstm || is_chosen rnn/lstm_infer || is_chosen rnn/lstm_forward || is_chosen rnn/lstm_backward; }

# Lists the chosen variants in build/gen/variants as FOLDER DTYPE[_64] NAME, and writes variants.h.
choose_variants() {
  set -- "$src"/templates/*/*/*.op
  while read -r op_file; do set -- "$@" "$op_file"; done <build/gen/user_op_files
  "$src/gen/emit/emit" list - build/gen/all_variants "$@"
  while read -r folder dtype name library traits; do
    is_chosen "$folder" || is_implied "$folder" || continue
    has "$library" "- $found_libraries" || continue
    has "${dtype%_64}" "any $dtypes" || continue
    for trait in $traits; do add "${trait}_variants" "$name"; done
    echo "$folder $dtype $name"
  done <build/gen/all_variants >build/gen/variants
  awk '{ print "VARIANT(" $3 ")" }' build/gen/variants | sort >build/gen/variants.h.new
  keep_if_same build/gen/variants.h
  # What a formula calls when it runs step by step.
  sed -nE '/\([dz](gemm|gesv|posv|trsm|inverse|potrf|syevd|heevd|geqrf|orgqr|ungqr|gesvd|getrf|lstsq|lacpy)\)/p' build/gen/variants.h \
    >build/gen/formula_variants.h.new
  keep_if_same build/gen/formula_variants.h
}

# is_implied FOLDER: the LSTM needs gemm, and a user's operations come unless --ops picks among them.
is_implied() {
  case $1 in
  dense/gemm | rnn/*) wants_lstm ;;
  user/*) for op in $ops; do ! has "$op" "$user_ops" || return 1; done ;;
  *) return 1 ;;
  esac
}

# locate FOLDER: sets `origin` to its path, `from` to that as Ninja needs it, `op_file`, and gen/expand/expand's `names`.
locate() {
  case $1 in
  user/*) eval "origin=\$origin_of_${1#*/} from=\$from_of_${1#*/} names=build/gen/private_names" ;;
  *) origin=$src/templates/$1 from=\$src/templates/$1 names='' ;;
  esac
  op_file=$from/${1#*/}.op
}

# expand_source NAME: the operation's own file of that name, or else its family's default, or the common one.
expand_source() {
  template=templates/$folder/$1
  [ -f "$src/$template" ] || template=templates/${folder%/*}/default/$1
  [ -f "$src/$template" ] || template=templates/common/default/$1
  expand "$dtype" "$name" "\$src/$template" "$here/$1"
}

# has_source NAME...: whether the operation, or its family, has one of these files in Kiln's tree.
has_source() {
  for file; do
    if [ -f "$src/templates/$folder/$file" ] || [ -f "$src/templates/${folder%/*}/default/$file" ]; then return; fi
  done
  return 1
}

# A family's device/kernel.c makes one image for each dtype, which its operations without kernels share.
plan_family_image() {
  template=templates/$1/device/kernel.c
  if [ ! -f "$src/$template" ] || [ "$dtype" = any ] || has "$dtype$1" "${family_images:-}"; then return; fi
  add family_images "$dtype$1"
  expand "$dtype" - "\$src/$template" "build/gen/$dtype/$1/device/kernel.c"
  for vendor in $vendors; do
    plan_image "$vendor" "$dtype$1" "build/gen/$dtype/$1/device/kernel.c" "-Ibuild/gen/$dtype" "$dtype"
  done
}

plan_host_side() {
  expand_source host.c
  compile "host/${name}_host" "$here/host.c" "$search"
  add host_objects "$object"
  [ -f "$origin/lane.h" ] || [ -f "$origin/lanes.c" ] || return 0
  expand_source lanes.c
  for isa in $lanes; do
    case $folder:$isa in user/* | *:scalar | *:baseline) line_tables='' ;; *) line_tables=' -g0' ;; esac
    compile "host/${name}_$isa" "$here/lanes.c" "$search \$lanes_flags_$isa$line_tables"
    add host_objects "$object"
  done
  if has_source unpaired.c && has avx512 "$lanes"; then
    expand_source unpaired.c
    compile "host/${name}_unpaired_avx512" "$here/unpaired.c" "$search \$lanes_flags_avx512 -g0"
    add host_objects "$object"
  fi
}

plan_device_side() {
  expand_source vendor.c
  # The common kernel.c is made from a lane.h.
  if [ ! -f "$origin/lane.h" ] && { has "$name" "${hybrid_variants:-}" || ! has_source kernel.c; }; then
    plan_family_image "${folder%/*}"
  else
    expand_source kernel.c
    for vendor in $vendors; do plan_image "$vendor" "$name" "$here/kernel.c" "$search" "$dtype"; done
  fi
  for vendor in $vendors; do
    compile "$vendor/${name}_vendor" "$here/vendor.c" "$search \$${vendor}_cflags"
    add "${vendor}_objects" "$object"
  done
}

plan_variant_tests() {
  if [ -f "$origin/test.c" ]; then
    template=$from/test.c
  elif [ -f "$src/tests/$folder.c" ]; then
    template=\$src/tests/$folder.c
  else
    return 0
  fi
  expand "$dtype" "$name" "$template" "$here/test.c" ${names:+"$names"}
  compile "tests/$name" "$here/test.c" "$search -iquote build/gen/$dtype/$folder \$test_cflags"
  add test_objects "$object"
}

plan_variant() {
  folder=$1 dtype=${2%_64} name=$3
  here=build/gen/$name search="-Ibuild/gen/$name -Ibuild/gen/$dtype"
  locate "$folder"
  emit op "$2" "$here/kiln_op.h" "$op_file" "$from" # it says whether there is a team.h
  emit shapes "$2" "$here/kiln_shapes.h" "$op_file"
  emit call "$2" "$here/call.c" "$op_file" "$from"
  for header in $variant_headers; do expand "$dtype" "$name" "\$src/$header" "$here/${header#templates/}"; done
  case $folder in
  user/*) expand "$dtype" "$name" '$src/templates/common/default/without_packets.h' "$here/common/packet_calls.h" ;;
  esac
  # The public functions name their platform, so each library has its own.
  for platform in $platforms; do
    compile "$platform/${name}_call" "$here/call.c" "\$${platform}_cflags"
    add "${platform}_objects" "$object"
  done
  plan_host_side
  if has "$name" "${unrolled_variants:-}"; then
    emit unrolled "$2" "$here/unrolled.c" "$op_file"
    for isa in $unrolled; do
      compile "host/${name}_unrolled_$isa" "$here/unrolled.c" "$search \$lanes_flags_$isa $unroll_flags -g0"
      add host_objects "$object"
    done
  fi
  plan_device_side
  plan_variant_tests
}
