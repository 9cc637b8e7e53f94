# shellcheck shell=sh disable=SC2154,SC2034 # the script that sources this sets the other names, and plan.sh reads these
# The body of kiln-ops. gen/package/describe.sh writes the script itself, which holds a Kiln's settings and folders.

usage() {
  cat <<END
Usage: kiln-ops [OPTION]... NAME FOLDER...

Builds the operations in the FOLDERs, and up to two levels below, into a library to link
before Kiln's: libNAME_cpu.a, with the header include/NAME.h.

  --output=DIR   the folder for these, and for the build's own files [build/NAME]
  --for=LIST     of $offered: a library for each [cpu]
  --command      also build kiln, or kiln-cuda or kiln-rocm, to run and check your operations
  --test         also build and run the generic tests, and those in each test.c
  CFLAGS=FLAGS   C flags to follow those with which Kiln was built
END
}

# shellcheck source=gen/helpers.sh
. "$src/gen/helpers.sh"

offered=$platforms
[ "$has_fortran" = no ] || offered="$offered fortran"
own='' output='' wanted=cpu wants_command=no wants_tests=no template_folders=''
for word; do
  case $word in
  -h | --help) usage && exit ;;
  --output=?*) output=$(with_home "${word#*=}") ;;
  --for=?*) wanted=$(words "${word#*=}") ;;
  --command) wants_command=yes ;;
  --test) wants_tests=yes ;;
  CFLAGS=*) CFLAGS="$CFLAGS ${word#*=}" ;;
  --output | --output= | --for | --for=) fail "${word%=} needs a value, after an =" ;;
  -*) fail "unknown option $word; see kiln-ops --help" ;;
  *)
    if [ -n "$own" ]; then
      add_templates "$word"
    else
      printf '%s' "$word" | LC_ALL=C grep -qx '[A-Za-z][A-Za-z0-9_]*' ||
        fail "the library's name comes first, and is of letters, digits and _; '$word' is not"
      case $word in kiln | kiln_core) fail "the name $word is Kiln's own" ;; esac
      own=$word
    fi
    ;;
  esac
done
[ -n "$template_folders" ] || fail "give a name for the library, and then a folder of operations; see kiln-ops --help"

platforms=''
for platform in $wanted; do has "$platform" "$offered" || fail "--for: '$platform' is not one of this Kiln's: $offered"; done
for platform in cpu cuda rocm; do ! has $platform "$wanted" || platforms="${platforms:+$platforms }$platform"; done
[ -n "$platforms" ] || fail "--for: name a platform too, as in --for=cpu,fortran"
[ $wants_tests = no ] || [ "$has_cmocka" = yes ] || fail "--test needs CMocka, which Kiln's configure did not find"

output=${output:-build/$own}
if [ -f "$output/build.ninja" ] && ! grep -q '^# Written by kiln-ops' "$output/build.ninja"; then
  fail "$output holds another build; give --output a folder of its own"
fi
mkdir -p "$output/build/gen" "$output/include"
CDPATH='' cd -- "$output" || exit

# shellcheck source=gen/own/plan.sh
. "$src/gen/own/plan.sh"
plan_own_library >build.ninja.new
keep_if_same build.ninja
"$(command -v ninja || command -v samu || echo ninja)"
[ $wants_tests = no ] || for platform in $platforms; do "./test-$platform"; done
