# shellcheck shell=sh disable=SC2154,SC2016 # these functions use gen/plan/plan's variables, and $src is Ninja's too
# The statements for the operations of --with-templates or kiln-ops. They make the family `user`.

# Lists their .op files in build/gen/user_op_files, and sets user_ops, origin_of_NAME and from_of_NAME.
find_user_op_files() {
  list_user_op_files >build/gen/user_op_files
  user_ops=''
  while read -r op_file; do
    op=$(basename "$op_file" .op)
    case $op in *[!a-z0-9_]*) continue ;; esac # gen/op/parse.awk refuses it
    set -- "${op_file%/*}"/*.op
    [ $# -eq 1 ] || fail "$1 and $2 share a lane.h: give each operation a folder of its own"
    add user_ops "$op"
    eval "origin_of_$op=\${op_file%/*} from_of_$op=\$(printf '%s' \"\${op_file%/*}\" | escape_paths)"
  done <build/gen/user_op_files
}

# What no operation may be called, and the symbols that none may have.
list_kiln_names() (
  cd "$src" || exit
  grep -rhoE '\<kiln_[a-z0-9_]+' include runtime templates gen/*/*.awk | sort -u
  grep -rhoE 'T_(REAL_)?FN\([a-z0-9_]+' templates | sed 's/.*(//' | sort -u | while read -r word; do
    printf 'kiln_%s\n' "s$word" "d$word" "c$word" "z$word"
  done
  grep -v '^#' gen/vocabulary | tr ' ' '\n'
  for family in templates/*; do echo "${family#*/}"; done
  printf '%s\n' user lstm fused
)

# The further names that Kiln's operations take, for kiln-ops, which does not see their .op files.
list_variant_names() {
  awk '$1 !~ /^user\// {
    sub(/.*\//, "", $1)
    print "kiln_" $1 "\nkiln_" $3
    for (i = split("descriptor variant host device image threads", endings); i; i--) print "kiln_" $3 "_" endings[i]
  }' build/gen/all_variants
}

# Where an .op file may come or go. The build itself changes its own folders.
list_user_folders() {
  printf '%s\n' "$template_folders" | grep . | while read -r top; do
    for path in "$top" "$top"/*/ "$top"/*/*/; do
      case ${path%/}/ in "$PWD/" | "$PWD/build/"*) continue ;; esac
      [ ! -d "$path" ] || printf '%s\n' "${path%/}"
    done
  done
}

# Expands their headers, and compiles their checks.
plan_user_folders() {
  [ -n "$user_ops" ] || return 0
  # shellcheck disable=SC2046 # one word a header
  sources=$(printf ' $src/%s' $(files 'runtime/*.h' 'runtime/*/*.h' 'templates/common/*.h' 'templates/*/*/*.h'))
  statement "build/gen/private_names: private_names \$src/gen/vocabulary build/gen/all_variants | \$src/gen/expand/private_names.awk $renamer$sources"
  for op in $user_ops; do
    locate "user/$op"
    for header in "$origin"/*.h; do
      header=$(printf '%s' "${header##*/}" | escape_paths)
      for dtype in $dtypes; do expand "$dtype" - "$from/$header" "build/gen/$dtype/user/$op/$header" "$names"; done
    done
    if [ -f "$origin/check.c" ]; then
      compile "check/user/$op" "$from/check.c"
      add user_checks "$object"
    fi
  done
}
