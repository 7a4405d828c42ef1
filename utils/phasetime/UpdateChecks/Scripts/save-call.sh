#!/bin/sh
# Takes FileCheck's place. Call number N leaves its input in calls/N.input, and
# in calls/N.args its RUN line's number and its arguments.
set -e
calls=${0%/*}/calls n=0 input=- previous=
while [ -e "$calls/$n.args" ]; do n=$((n + 1)); done
printf '%s\0' "$PHASETIME_RUN_LINE" "$@" > "$calls/$n.args"
for arg; do
  case $arg in -input-file=* | --input-file=*) input=${arg#*=} ;; esac
  case $previous in -input-file | --input-file) input=$arg ;; esac
  previous=$arg
done
cat -- "$input" > "$calls/$n.input"
# The cause of a failure may have come down the pipe, so lit's log gets a copy.
tail "$calls/$n.input" >&2
