# shellcheck shell=sh
# Helpers for configure, gen/plan/plan and the tools.

fail() {
  printf '%s: error: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

warn() { printf '%s: warning: %s\n' "${0##*/}" "$*" >&2; }

# quote WORD: as the shell would need it.
quote() {
  case $1 in
  '' | *[!A-Za-z0-9_./=,:+-]*) printf "'%s'" "$(printf '%s' "$1" | sed "s/'/'\\\\''/g")" ;;
  *) printf '%s' "$1" ;;
  esac
}

words() { printf '%s' "$1" | tr ',;' '  '; }

# has WORD LIST
has() { case " $2 " in *" $1 "*) ;; *) return 1 ;; esac }

absolute() { case $1 in /*) printf '%s' "$1" ;; *) printf '%s/%s' "$(pwd)" "$1" ;; esac }

# with_home PATH: with a leading ~ or ~USER expanded, as the shell does not do after an option's =.
with_home() {
  case ${1%%/*} in
  \~*[!A-Za-z0-9_.@-]*) ;;
  \~*)
    home=$(eval "printf '%s' ${1%%/*}")
    case $home in /*) set -- "$home${1#"${1%%/*}"}" ;; esac
    ;;
  esac
  case $1 in \~*) fail "there is no home folder ${1%%/*}" ;; esac
  printf '%s' "$1"
}

# flags_with_home FLAGS: the same for each ~/ that starts a word or follows -I, -L, a comma or an =.
flags_with_home() {
  home=$(quote "${HOME:-/}" | sed 's/[\\&#]/\\&/g')
  printf '%s' "$1" | sed -E "s#(^|[ ,=])(-[IL])?~/#\\1\\2$home/#g"
}

# save NAME...: prints assignments that restore these variables.
save() {
  for saved; do eval "printf '%s=%s\n' $saved \"\$(quote \"\${$saved-}\")\""; done
}

# The .op files in the folders of --with-templates, and up to two levels below. `template_folders` has one to a line.
# shellcheck disable=SC2154 # every caller sets it
list_user_op_files() {
  printf '%s\n' "$template_folders" | grep . | while read -r top; do
    for op_file in "$top"/*.op "$top"/*/*.op "$top"/*/*/*.op; do [ ! -f "$op_file" ] || printf '%s\n' "$op_file"; done
  done | LC_ALL=C sort -u
}

# add_templates DIR [WORDS BEFORE AN ERROR]
add_templates() {
  [ -d "$1" ] || fail "${2:-}there is no folder $1"
  folder=$(CDPATH='' cd -- "$1" && pwd)
  template_folders=$(printf '%s\n' "$template_folders" "$folder" | grep .)
  list_user_op_files | grep -qF "$folder/" ||
    fail "${2:-}$1 holds no NAME.op, nor do the folders up to two levels below it"
}

# The parts of the interface that have no .op file.
all_extras='fusion group external sparse_lu'

# shellcheck disable=SC2154 # every caller sets them
has_extra() {
  [ -z "$ops" ] || [ "$with_extras" = yes ] || has "$1" "$ops" || { [ "$1" = sparse_lu ] && has sparse "$ops"; }
}

list_extras() { for extra in $all_extras; do ! has_extra "$extra" || echo "$extra"; done | paste -s -d ' ' - | grep . || echo none; }

# library_needed_by OP_FILE: the optional library that an operation cannot do without, if any.
library_needed_by() { [ ! -f "$1" ] || awk '$1 == "needs" { print $2 }' "$1"; }

# shellcheck disable=SC2154 # every caller sets src
kiln_version() { sed -n 's/^#define KILN_VERSION "\(.*\)"/\1/p' "$src/include/kiln/core.h"; }

# Where tools/deps keeps what it fetches outside the system's packages.
deps_folder() { printf '%s' "${KILN_DEPS:-${XDG_DATA_HOME:-${HOME:-}/.local/share}/kiln/deps}"; }

# Where tools/deps's JAX keeps xla/ffi/api/c_api.h, or nothing.
xla_include_folder() {
  set -- "$(absolute "$(deps_folder)")"/jax/lib/python*/site-packages/jaxlib/include
  [ ! -f "$1/xla/ffi/api/c_api.h" ] || printf '%s' "$1"
}
