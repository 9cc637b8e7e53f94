# Reads the tables and then operations' .op files (docs/own-operations.md gives the format), for the programs in gen/emit.
#
#   ops; op_name[o], op_doc[o], op_dtypes[o], op_file[o], op_line[o], op_alias[o, letter], hybrid[o], paired[o], needs[o]
#   kinds[o]; is_users[o]; lanes_only[o], whether it has no host.c; op_folder[o], as includes name it: dense/getrf or user/polar
#   params[o]; role[o, p], name[o, p], type[o, p], rank[o, p], extent[o, p, 1 or 2], preset[o, p], optional[o, p]
#   allowed[o, p], a flag's values; part[o, p, "reads" or "writes"]. Scratch arrays follow the parameters, up to slots[o].
#   shared[o, p], or shared_with[o, p], a matrix; purpose[o, p]; with_purpose[o, purpose], a parameter
#   struct_name[o], struct_type[o]: in C and Fortran, the scalars whose purpose is "field" are given as one struct
#   indexed[o], whether the .op file has type I. `suffix` is "_64" for the variants with 64-bit indices.
#   sizes[o]; size_name[o, s], bound by extent size_axis[o, s] of parameter size_param[o, s]
#   usual[o, size]; rules[o]; rule[o, r]; rule_words[o, r] and shape_words[o, p], for people; output p lies over overlaid[o, p] if overlay_rule[o, p]

BEGIN {
  while ((getline line <"build/gen/user_op_files") > 0) user_op_files[line] = 1
  getline own_library <"build/gen/own_library" # only kiln-ops writes it
  define_purpose("batch_size", "^scalar i64", "batch")
  define_purpose("outcome", "^out i32 0", "info")
  define_purpose("tolerance", "^scalar [TR]", "tolerance")
  define_purpose("pivots", " 1$", "ipiv|jpvt")
  define_purpose("reflectors", " 1$", "tau")
  define_purpose("entry_count", "^scalar i", "nnz")
  define_purpose("entry_values", " T 1$")
  define_purpose("entry_rows", " I 1$")
  define_purpose("entry_columns", " I 1$")
  define_purpose("row_starts", " 1$", "offsets")
  define_purpose("field", "^scalar (i64|D)")
  define_purpose("subdiagonal", "^in T 2")
  define_purpose("superdiagonal", "^in T 2")
  RESERVED = " q status descriptor length min max triangle strict_triangle shapes parameters complex " \
    "alignas alignof and asm auto bool break case catch char class compl concept const constexpr continue decltype default " \
    "delete do double else enum explicit export extern false float for friend goto if inline int long mutable namespace new " \
    "noexcept not nullptr operator or private protected public register requires restrict return short signed sizeof static " \
    "struct switch template this throw true try typedef typeid typename typeof union unsigned using virtual void volatile while xor "
}

# `form` matches "ROLE TYPE RANK". A user's file declares no purposes: there, these names imply them.
function define_purpose(word, form, names) {
  purpose_form[word] = form
  purpose_names[word] = "^(" names ")$"
}

function refuse(cause) {
  printf "%s: error: %s\n", (earlier_line ? earlier_line : FILENAME ":" FNR), cause | "cat >&2"
  failed = 1
  exit 1
}

function exists(path,    line, status) {
  status = getline line <path
  close(path)
  return status >= 0
}

function folder_of(path) { return substr(path, 1, match(path, /\/[^\/]*$/) - 1) }
function is_name(word) { return word ~ /^[a-z](_?[a-z0-9])*$/ && length(word) <= 32 }
function reaches_lane(o, p) { return !(lanes_only[o] && purpose[o, p] == "batch_size") }
function is_array(o, p) { return role[o, p] != "flag" && role[o, p] != "scalar" }
function is_field(o, p) { return purpose[o, p] == "field" }
function is_integer(o, p) { return role[o, p] == "flag" || type[o, p] ~ /^[iu]/ }

function words_from(first,    text, i) {
  text = $0
  for (i = 1; i < first; i++) sub(/^[ \t]*[^ \t]+/, "", text)
  gsub(/^[ \t]+|[ \t]+$/, "", text)
  return text
}

function quoted(text) {
  gsub(/["\\]/, "\\\\&", text)
  return "\"" text "\""
}

# Takes "words in quotes" off the end of the line.
function take_quotation(    text) {
  if (!match($0, /[ \t]"[^"]*"[ \t]*$/)) return ""
  text = substr($0, RSTART + 2)
  $0 = substr($0, 1, RSTART)
  $1 = $1 # recent mawk keeps the old NF until a field is used
  return substr(text, 1, index(text, "\"") - 1)
}

function in_words(condition) {
  gsub(/ *&& */, " and ", condition)
  gsub(/ *\|\| */, " or ", condition)
  gsub(/==/, "=", condition)
  return condition
}

function check_name(word) {
  if (!is_name(word)) refuse("'" word "' is not a name of at most 32 lower-case letters, digits and single underscores")
}

# The line's second word lists dtypes.
function check_dtypes(o,    i) {
  if ($2 !~ /^[sdcz](,[sdcz])*$/) refuse("'" $1 "' takes dtypes first, as in '" $1 " s,d'")
  for (i = 1; i <= length($2); i += 2)
    if (!index(op_dtypes[o], substr($2, i, 1))) refuse("the op line has no dtype " substr($2, i, 1))
}

function claim(word) {
  check_name(word)
  if (index(RESERVED, " " word " ")) refuse("the name '" word "' is reserved, by C, C++ or the generated code")
  if ((ops, word) in claimed) refuse("the name '" word "' is taken")
  claimed[ops, word] = 1
}

function add_parameter(    p) {
  if (NF < 3) refuse("'" $1 "' takes a name and a type")
  claim($2)
  if ($1 != "scratch" && slots[ops] > params[ops]) refuse("scratch comes after the parameters")
  p = ++slots[ops]
  if ($1 != "scratch") params[ops] = p
  if (p > 24) refuse("an operation has at most 24 parameters and scratch arrays")
  role[ops, p] = $1
  name[ops, p] = $2
  type[ops, p] = $3
  rank[ops, p] = 0
  param_line[ops, p] = FNR
  param_named[ops, $2] = p
  if ($1 == "flag") {
    if (!($3 in flag_values)) refuse("'" $3 "' is no flag type")
  } else if ($3 !~ /^(T|R|C|I|i32|i64|u32|u64)$/ && !($3 == "D" && declared_purpose == "field")) {
    refuse("the type is T, R, C, I, i32, i64, u32 or u64, not '" $3 "'")
  } else if ($3 == "I") {
    if ($1 == "scalar") refuse("type I is for arrays: a size is an i64")
    indexed[ops] = 1
  } else if ($3 == "C" && ($1 == "scalar" || lanes_only[ops])) {
    refuse("type C is for arrays, in an operation with a host.c")
  } else if ($3 ~ /^[TRC]$/ && op_dtypes[ops] == "any") {
    refuse("type " $3 " needs dtypes on the op line")
  }
  return p
}

function add_purpose(p,    form, word) {
  form = role[ops, p] " " type[ops, p] " " rank[ops, p]
  for (word in purpose_form) {
    if (declared_purpose != "" || name[ops, p] !~ purpose_names[word] || form !~ purpose_form[word]) continue
    if (!is_users[ops]) refuse("declare the purpose of '" name[ops, p] "', by ': " word "'")
    declared_purpose = word
  }
  if (declared_purpose == "") return
  if (!(declared_purpose in purpose_form) || form !~ purpose_form[declared_purpose])
    refuse("'" declared_purpose "' is no purpose that '" name[ops, p] "' can have")
  purpose[ops, p] = declared_purpose
  with_purpose[ops, declared_purpose] = p
}

function add_extent(p, axis, word,    s) {
  extent[ops, p, axis] = word
  if (is_name(word) && (ops, word) in param_named && (role[ops, param_named[ops, word]] != "scalar" || !is_integer(ops, param_named[ops, word])))
    refuse("'" word "' is no size or integer scalar")
  if (word ~ /^(-|0[0-9]|[0-9]+[.,x])/) refuse("'" word "' is no extent: a 3 x 3 matrix has the extents '3 3'")
  # An input tells a size better than an output does.
  for (s = 1; s <= sizes[ops] && rank[ops, p] == 2 && role[ops, p] ~ /^in/; s++)
    if (size_name[ops, s] == word && role[ops, size_param[ops, s]] == "out") {
      size_param[ops, s] = p
      size_axis[ops, s] = axis
    }
  if (!is_name(word) || (ops, word) in claimed) return
  if (rank[ops, p] < 2 || role[ops, p] == "scratch") refuse("'" word "' has no value yet: only a matrix or a scalar binds a size")
  claim(word)
  s = ++sizes[ops]
  size_name[ops, s] = word
  size_param[ops, s] = p
  size_axis[ops, s] = axis
}

function named_matrix() {
  if (!((ops, $2) in param_named) || rank[ops, param_named[ops, $2]] != 2)
    refuse("'" $1 "' takes the name of a matrix above it")
  return param_named[ops, $2]
}

# So that a mistake in an .op file's C is reported at its line.
function from_op_file(line, text) { return "#line " line " " quoted(op_file[1]) "\n" text }

# Whether its layouts may have sizes for each member.
function takes_sizes(o,    p, matrices) {
  for (p = 1; p <= params[o]; p++) matrices += rank[o, p] == 2
  return matrices && !with_purpose[o, "batch_size"] && exists(folder_of(op_file[o]) "/lane.h")
}

# The place, from 0, of the first scalar that is a vector's length; or -1.
function clamped_count(o,    p) {
  for (p = 1; p <= params[o]; p++)
    if (rank[o, p] == 1 && (o, extent[o, p, 1]) in param_named) return param_named[o, extent[o, p, 1]] - 1
  return -1
}

# See gen/expand/private_names.awk.
function lane_function(o) { return (is_users[o] ? "user_" : "") op_name[o] }

# A variant's name without the prefix: zheevd.
function variant_name(o, letter) {
  if (letter == "any") return op_name[o] suffix
  return letter ((o, letter) in op_alias ? op_alias[o, letter] : op_name[o]) suffix
}

# Steps `suffix` through an operation's index widths: for (w = 0; choose_width(o, w); w++).
function choose_width(o, w) {
  suffix = w == 1 && indexed[o] ? "_64" : ""
  return w == 0 || suffix != ""
}

function index_letter() { return suffix == "" ? "i32" : "i64" }

# The line of gen/dtypes.tab that a parameter has in a variant.
function letter_of(o, p, letter) {
  if (role[o, p] == "flag") return "i32"
  if (type[o, p] == "D") return "d"
  if (type[o, p] == "I") return index_letter()
  if (type[o, p] == "C") return dtype_real[letter] == "s" ? "c" : "z"
  return type[o, p] == "T" ? letter : type[o, p] == "R" ? dtype_real[letter] : type[o, p]
}

# A parameter as a caller names it, after a comma and `before`. A struct is named once for all its fields.
function as_passed(o, p, before) { return !is_field(o, p) ? ", " before name[o, p] : p == 1 ? ", " before struct_name[o] : "" }

# A typed call's parameters, a packer's (form "packer") or a C++ overload's (form "overload").
function parameter_list(o, letter, form,    p, list, row) {
  list = form == "packer" ? "void *descriptor, size_t *length" : "kiln_queue *q"
  for (p = 1; p <= params[o]; p++) {
    row = letter_of(o, p, letter)
    if (is_field(o, p)) list = list (p == 1 ? ", " struct_type[o] " " struct_name[o] : "")
    else if (role[o, p] == "flag") list = list ", kiln_" type[o, p] " " name[o, p]
    else if (role[o, p] == "scalar")
      list = list ", " (form == "overload" ? dtype_type[row] : dtype_by_value[row]) " " name[o, p]
    else if (form != "packer")
      list = list ", " (role[o, p] == "in" ? "const " : "") dtype_type[row] " *" name[o, p]
    if (rank[o, p] == 2) list = list ", kiln_layout l" name[o, p]
  }
  return list
}

FNR == 1 { sub(/^\357\273\277/, "") }
{ sub(/\r$/, "") }
$1 != "doc" { sub(/[ \t]#.*/, "") }
/^[ \t]*(#|$)/ { next }

FILENAME ~ /dtypes\.tab$/ {
  dtype_enum[$1] = $2
  dtype_type[$1] = $3
  dtype_by_value[$1] = $4
  dtype_real[$1] = $5
  dtype_complex[$1] = $6 + 0
  next
}

FILENAME ~ /flags\.tab$/ {
  flag_values[$1] = words_from(2)
  next
}

FILENAME ~ /limits\.tab$/ {
  if (NF != 3 && NF != 6) refuse("write a limit's name, its operations, and one number or four")
  if (!($1 in is_limit)) is_limit[limit_name[++limits] = $1]
  for (i = split($2, limited, ","); i > 0; i--)
    for (j = 1; j <= 4; j++) limit[$1, limited[i], substr("sdcz", j, 1)] = $(NF == 3 ? 3 : 2 + j)
  next
}

$1 == "op" {
  if (op_file[ops] == FILENAME) refuse("a file holds one operation")
  check_name($2)
  if (FILENAME !~ "/" $2 "\\.op$") refuse("the operation " $2 " belongs in " $2 ".op")
  if ($2 in op_named)
    refuse("the name '" $2 "' clashes with " (is_users[op_named[$2]] ? op_file[op_named[$2]] : "Kiln's operation"))
  for (i = 3; i <= NF; i++)
    if ($i !~ /^[sdcz]$/) refuse("a dtype is s, d, c or z, not '" $i "'")
    else if (has_dtype[$2, $i]++) refuse("dtype " $i " is named twice")
  op_named[$2] = ++ops
  op_name[ops] = $2
  op_file[ops] = FILENAME
  op_line[ops] = FNR
  is_users[ops] = FILENAME in user_op_files
  folder = folder_of(FILENAME)
  op_folder[ops] = is_users[ops] ? "user/" $2 : substr(folder, match(folder, /[^\/]*\/[^\/]*$/))
  lanes_only[ops] = is_users[ops] || !(exists(folder "/host.c") || exists(folder_of(folder) "/default/host.c"))
  op_dtypes[ops] = NF > 2 ? words_from(3) : "any"
  next
}

op_file[ops] != FILENAME { refuse("an .op file starts with 'op NAME DTYPE...'") }

is_users[ops] && $1 ~ /^(hybrid|kind|needs|shared|overlay|struct|field)$/ { refuse("'" $1 "' is for operations in Kiln's own tree") }

{ declared_purpose = "" }
$1 ~ /^(scalar|in|out|inout)$/ && $(NF - 1) == ":" {
  if (is_users[ops]) refuse("a purpose is for operations in Kiln's own tree")
  declared_purpose = $NF
  sub(/:[^:]*$/, "")
}

$1 == "struct" {
  if (NF != 3 || slots[ops]) refuse("write 'struct NAME TYPE' before the parameters")
  claim($2)
  struct_name[ops] = $2
  struct_type[ops] = $3
  next
}

$1 == "field" {
  if (!(ops in struct_name) || (slots[ops] && !is_field(ops, slots[ops]))) refuse("fields follow the 'struct' line")
  declared_purpose = "field"
  $1 = "scalar"
}

$1 == "doc" {
  if (index($0, "*/") || index($0, "/*")) refuse("a doc line becomes a C comment, and cannot hold one")
  op_doc[ops] = op_doc[ops] (op_doc[ops] == "" ? "" : " ") words_from(2)
  next
}

$1 == "hybrid" {
  if (NF != 1) refuse("write 'hybrid' alone")
  hybrid[ops] = 1
  next
}

$1 == "paired" {
  check_dtypes(ops)
  if (NF != 2) refuse("write 'paired s,d'")
  paired[ops] = $2
  next
}

$1 == "kind" {
  if (NF < 2) refuse("write 'kind WORD...'")
  for (i = 2; i <= NF; i++) check_name($i)
  kinds[ops] = words_from(2)
  next
}

$1 == "needs" {
  if (NF != 2 || !is_name($2)) refuse("write 'needs LIBRARY'")
  needs[ops] = $2
  next
}

$1 == "flag" {
  p = add_parameter()
  for (i = 4; i <= NF; i++)
    if (!index(" " flag_values[$3] " ", " " $i " ")) refuse("'" $i "' is no value of " $3)
  allowed[ops, p] = NF > 3 ? words_from(4) : flag_values[$3]
  next
}

$1 == "scalar" {
  if (NF != 3 && (NF != 5 || $4 != "=")) refuse("write 'scalar NAME TYPE' or 'scalar NAME TYPE = USUAL'")
  if (NF == 5 && $5 !~ /^[-+]?[0-9.][-+0-9.e]*$/ && !((ops, $5) in claimed && $3 ~ /^i/))
    refuse("a usual value is a number, or for an integer a size, not '" $5 "'")
  if ($3 == "u32") refuse("an unsigned scalar's type is u64")
  p = add_parameter()
  preset[ops, p] = $5
  add_purpose(p)
  next
}

$1 == "in" || $1 == "out" || $1 == "inout" || $1 == "scratch" {
  if (NF > 5) refuse("an array has at most two extents, each written without spaces")
  if ($3 == "i64") refuse("an array's type is T, R, C, I, i32, u32 or u64")
  p = add_parameter()
  rank[ops, p] = NF - 3
  if (NF == 5) claim("l" $2)
  for (i = 4; i <= NF; i++) add_extent(p, i - 3, $i)
  if ($1 != "scratch") add_purpose(p)
  next
}

$1 == "part" || $1 == "reads" || $1 == "writes" {
  p = named_matrix()
  if (NF < 3) refuse("'" $1 "' takes a matrix's name, and C")
  if (role[ops, p] == "scratch" || ($1 role[ops, p]) ~ /^(writesin|readsout)$/) refuse("'" $1 "' does not apply to the " role[ops, p] " matrix " $2)
  if ($1 != "writes") part[ops, p, "reads"] = words_from(3)
  if ($1 != "reads") part[ops, p, "writes"] = words_from(3)
  part_line[ops, p] = FNR
  next
}

$1 == "optional" {
  if (NF != 2) refuse("write 'optional NAME'")
  p = ops in struct_name && (ops, $2) in param_named ? param_named[ops, $2] : named_matrix()
  optional[ops, p] = 1
  claim("has_" $2)
  next
}

$1 == "shared" {
  matrix = $(NF - 1) == "with" && (ops, $NF) in param_named ? param_named[ops, $NF] : 0
  if (NF < 2 || (matrix && (role[ops, matrix] != "in" || rank[ops, matrix] != 2)))
    refuse("write 'shared NAME...', or 'shared NAME... with MATRIX' for an input matrix")
  for (i = 2; i <= NF - (matrix ? 2 : 0); i++) {
    p = (ops, $i) in param_named ? param_named[ops, $i] : 0
    if (!p || role[ops, p] != "in" || rank[ops, p] != 1) refuse("'shared' takes the names of input vectors above it")
    shared[ops, p] = !matrix
    shared_with[ops, p] = matrix
  }
  next
}

$1 == "overlay" {
  p = named_matrix()
  if (NF < 4 || role[ops, p] != "out" || !((ops, $3) in param_named) || role[ops, param_named[ops, $3]] != "inout")
    refuse("'overlay' takes an out matrix, an inout matrix, and C")
  overlaid[ops, p] = param_named[ops, $3]
  overlay_rule[ops, p] = words_from(4)
  overlay_line[ops, p] = FNR
  next
}

$1 == "unroll" {
  unroll_text[++unroll_lines] = $0
  unroll_op[unroll_lines] = ops
  unroll_place[unroll_lines] = FILENAME ":" FNR
  next
}

$1 == "usual" {
  if (NF < 3 || !((ops, $2) in claimed) || (ops, $2) in param_named) refuse("'usual' takes a size's name, and C")
  usual[ops, $2] = words_from(3)
  usual_line[ops, $2] = FNR
  next
}

$1 == "name" {
  check_dtypes(ops)
  if (NF != 3 || !is_name($3)) refuse("write 'name c,z NAME'")
  for (i = 1; i <= length($2); i += 2) op_alias[ops, substr($2, i, 1)] = $3
  next
}

$1 == "shape" {
  text = take_quotation()
  if (NF != 2 || text == "" || !((ops, $2) in param_named) || !rank[ops, param_named[ops, $2]])
    refuse("'shape' takes the name of a matrix or vector above it, and words in quotes")
  shape_words[ops, param_named[ops, $2]] = text
  next
}

$1 == "require" {
  text = take_quotation()
  if (NF < 2) refuse("'require' takes a condition in C")
  rule[ops, ++rules[ops]] = words_from(2)
  rule_words[ops, rules[ops]] = text != "" ? text : in_words(words_from(2))
  rule_line[ops, rules[ops]] = FNR
  next
}

{ refuse("unknown keyword '" $1 "'") }

END { if (failed) exit 1 }
