# Turns the C++ blocks of Markdown pages into one source file, given as -v out=FILE.
# A block is either whole declarations, or a list of signatures. Each gets a namespace of its own.

function emit(line) { print line > out }

BEGIN { emit("#include \"arguments.hpp\"") }

/^```cpp$/ { inside = 1; first = 1; next }

inside && first {
  first = 0
  signatures = /^[A-Za-z_]+(::[A-Za-z_]+)?\(/
  emit("namespace " (!signatures ? "" : /^batch::/ ? "of_a_batch::" : "of_one_matrix::") "block" NR " {")
  if (signatures) emit("static_assert(requires {")
  emit("#line " FNR " \"" FILENAME "\"")
}

inside && /^```$/ {
  inside = 0
  emit(signatures ? "});\n}" : "}")
}

inside { emit($0) }
