# shellcheck shell=bash
# Functions that print what compilers print. Each takes a time in seconds.

heading() {
  echo 'Time variable                                   usr           sys          wall           GGC'
}

rows() {
  cat <<END
 parser (global)                    :   $1 (100%)   0.00 (  0%)   $1 (100%)  1576k (100%)
 TOTAL                              :   $1          0.00          $1         1576k
END
}

report() {
  heading
  rows "$1"
}

rustc_report() {
  printf 'time:   %s; rss:   33MB ->   35MB (   +2MB)\t%s\n' "$1" parse_crate "$1" total
}

# Logs a call as ccache does, given its source and its result.
ccache_logs() {
  printf '# %s\n%s\n' "$1" "$2" >>"$CCACHE_STATSLOG"
}

export -f heading rows report rustc_report ccache_logs
