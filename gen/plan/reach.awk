# Prints the tree's templates that the files on its input include, at any depth, with the *packets.c beside each: a
# folder's headers declare those kernels. Run it from the top of the tree, with all the *packets.c in `packets`.

function folder(path) { return substr(path, 1, match(path, /[^\/]*$/) - 1) }

function visit(path,    line, status, i) {
  if (path in visited) return
  visited[path] = 1
  while ((status = (getline line <path)) > 0)
    if (sub(/^[ \t]*#[ \t]*include[ \t]*"/, "", line)) visit("templates/" substr(line, 1, index(line, "\"") - 1))
  if (status < 0) return # it is the runtime's, or generated
  close(path)
  print path
  for (i in kernels) if (folder(kernels[i]) == folder(path)) visit(kernels[i])
}

BEGIN { split(packets, kernels) }
{ visit($0) }
