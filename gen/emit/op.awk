# Writes kiln_op.h, the .op file as an operation's own sources see it. `letter` names the variant.

function lane_kind(p) {
  if (role[1, p] == "flag") return "(kiln_" type[1, p] ")integer"
  if (role[1, p] == "scalar") return type[1, p] == "T" ? "value" : type[1, p] == "R" ? "real" : "integer"
  if (type[1, p] == "C") return rank[1, p] == 2 ? "complex_matrix" : "complex_values"
  return rank[1, p] == 2 ? "matrix" : type[1, p] == "T" ? "values" : "reals"
}

# A bit for each array whose role and type match.
function print_set(set, roles, types,    p, bits) {
  for (p = 1; p <= slots[1]; p++)
    if (is_array(1, p) && role[1, p] ~ roles && type[1, p] ~ types) bits += 2 ^ (p - 1)
  printf "#define OP_%s %dU\n", set, bits
}

function literal_extent(p, axis) { return rank[1, p] == 2 && extent[1, p, axis] ~ /^[0-9]+$/ && !optional[1, p] ? extent[1, p, axis] : -1 }

function lane_argument(p,    text) {
  text = lane_kind(p) "_argument(frame, ARG_" toupper(name[1, p]) ")"
  if (literal_extent(p, 1) == -1 && literal_extent(p, 2) == -1) return text
  return "with_extents(" text ", " literal_extent(p, 1) ", " literal_extent(p, 2) ")"
}

# Where a call's arguments hold a size, a flag or an integer.
function place_of(word,    s) {
  if ((1, word) in param_named) return "(arguments)[" (param_named[1, word] - 1) "].integer"
  for (s = 1; size_name[1, s] != word; s++) continue
  return "(arguments)[" (size_param[1, s] - 1) "].layout." (size_axis[1, s] == 1 ? "rows" : "cols")
}

# The number of the unrolled kernel that fits a call, or -1.
function print_unrolled_case(    c, number, settings, count, i, pair, text) {
  for (c = 1; c <= cases[1]; c++) {
    if (!index(case_dtypes[1, c], letter)) continue
    count = split(case_settings[1, c], settings, " ")
    text = text " \\\n  "
    for (i = 1; i <= count; i++) {
      split(settings[i], pair, "=")
      text = text (i > 1 ? " && " : "") place_of(pair[1]) " == " pair[2]
    }
    for (i = 1; i <= params[1]; i++)
      if (optional[1, i]) text = text " && (arguments)[" (i - 1) "].data"
    text = text (count ? "" : "1") " ? " (number++) " :"
  }
  if (number) print "#define OP_UNROLLED_CASE(arguments) (" text " -1)"
}

function print_limits(    i, word, column, whose) {
  column = letter == "any" ? "d" : letter
  for (i = 1; i <= limits; i++) {
    word = limit_name[i]
    whose = (word, op_name[1], column) in limit ? op_name[1] : "*"
    if ((word, whose, column) in limit) print "#define LIMIT_" toupper(word) " " limit[word, whose, column]
  }
}

# The arrays of which a call may read or write less than all.
function print_parts(    p, bits) {
  bits = 0
  for (p = 1; p <= slots[1]; p++) if ((1, p, "reads") in part || (1, p, "writes") in part) bits += 2 ^ (p - 1)
  print "#define OP_PARTS " bits
}

function print_sizing(    p, matrices, complexes) {
  for (p = 1; p <= slots[1]; p++) {
    if (rank[1, p] == 2) matrices += 2 ^ (p - 1)
    if (is_array(1, p) && dtype_complex[letter_of(1, p, letter)]) complexes += 2 ^ (p - 1)
  }
  printf "#define OP_TAKES_SIZES\n#define OP_PARAMETERS %d\n#define OP_MATRICES %dU\n#define OP_PAIRS %dU\n", params[1], matrices, complexes
  printf "#define OP_CLAMPED (%d)\n#define OP_OUTCOME (%d)\n", clamped_count(1), with_purpose[1, "outcome"] - 1
}

function is_tiny(    p, axis) {
  for (p = 1; p <= slots[1]; p++)
    for (axis = 1; rank[1, p] == 2 && axis <= 2; axis++) if (extent[1, p, axis] !~ /^[1-4]$/) return 0
  return lanes_only[1]
}

END {
  print "/* Generated from " op_name[1] ".op. */\n#pragma once\n"
  printf "enum { "
  for (p = 1; p <= slots[1]; p++) printf "ARG_%s, ", toupper(name[1, p])
  print "OP_SLOTS };\n"

  print "#define OP_LANE_HEADER \"" op_folder[1] "/lane.h\""
  if (!is_users[1] && exists(folder_of(op_file[1]) "/team.h")) print "#define OP_TEAM_HEADER \"" op_folder[1] "/team.h\""
  print_set("INPUTS", "^in", ".")
  print_set("OUTPUTS", "out$", ".")
  print_parts()
  print_set("VALUES", ".", dtype_complex[letter] ? "T|C" : "T")
  print_set("WIDENED", ".", dtype_complex[letter] ? "^$" : "C") # the complex arrays of a real variant
  print_set("INTEGERS", ".", "^i")
  print_limits()
  if (takes_sizes(1)) print_sizing()
  if (index(paired[1], letter)) print "#define OP_PAIRED"
  if (indexed[1]) {
    bits = substr(index_letter(), 2)
    print "#include <stdint.h>\ntypedef int" bits "_t index_type;"
    print "#define INDEX_BITS " bits "\n#define INDEX_MAX INT" bits "_MAX"
  }
  # A user's variables may have the names of the vocabulary, and Kiln's headers may come in any order.
  if (is_users[1]) print "#ifndef __CUDACC__\n#pragma GCC diagnostic ignored \"-Wshadow\"\n#endif"
  if (!lanes_only[1]) print "#define OP_TAKES_ROW_STEPS" # a user's kernel may count on columns being contiguous
  if (is_tiny()) print "#define OP_TINY"
  kind_count = split(toupper(kinds[1]), kind_names, " ")
  for (i = 1; i <= kind_count; i++) print "#define OP_" kind_names[i]
  if (hybrid[1]) print "#define OP_HYBRID"
  print "#define OP_VARIANT " quoted(variant_name(1, letter))
  print_unrolled_case()
  print from_op_file(op_line[1], "#define OP_FUNCTION " lane_function(1))
  for (p = 1; p <= slots[1]; p++) {
    if (!reaches_lane(1, p)) continue
    print from_op_file(param_line[1, p], "#define OP_ARGUMENT_" p "(frame) " lane_argument(p))
    list = list (list ? ", " : "") "OP_ARGUMENT_" p "(frame)"
  }
  print from_op_file(op_line[1], "#define OP_ARGUMENTS(frame) " list)
}
