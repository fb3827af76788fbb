# Fails on PTX that the ptxas of CUDA 13.0 gets wrong for sm_90: two nested integer minima or maxima
# with a negated operand. See min() in include/batched_linalg/core/scalar.hpp.
{ gsub(/[,;]/, "") }
/\.entry|\.func/ { delete negated; delete extreme; delete tainted; kernel = $0 }
$1 == "neg.s32" { negated[$2] = 1 }
$1 ~ /^(min|max)\.[su]32$/ {
  extreme[$2] = $1
  tainted[$2] = negated[$3] || negated[$4]
  for (k = 3; k <= 4; ++k) {
    if (extreme[$k] == $1 && (tainted[$k] || tainted[$2])) { print "at risk: " kernel; found = 1 }
  }
}
END { exit found }
