#!/usr/bin/env bash
# Builds two hosts from the two files alone, in the working directory, and checks
# that they report as the full build does. A phasetime.o that is there is used.
#
# Usage: CC=... CXX=... [LDFLAGS=...] [RUN=EMULATOR] check-platform.sh FILES_DIR
set -euo pipefail
trap 'echo "failed: $BASH_COMMAND" >&2' ERR

inputs=$(dirname "$0")
cp "$1"/phasetime.{h,hpp,cpp} "$inputs"/{vm.c,Threads.cpp} .
read -ra cxx <<<"$CXX"
read -ra link <<<"${LDFLAGS:-}"
"$CC" -c vm.c
[[ -f phasetime.o ]] || "${cxx[@]}" -c phasetime.cpp
"${cxx[@]}" vm.o phasetime.o "${link[@]}" -o vm.exe
"${cxx[@]}" Threads.cpp phasetime.o "${link[@]}" -o threads.exe

run() { ${RUN:+"$RUN"} "./$1.exe" -time-phases "${@:2}"; }

for host in vm threads; do
  for format in table tree summary json; do
    flags=(-time-phases-clock=step "-time-phases-format=$format")
    "phasetime-test-$host" -time-phases "${flags[@]}" 2>expected
    run $host "${flags[@]}" 2>actual
    test -s expected
    cmp expected actual
  done
done

# The real clock, the background threads, and a directory that has to be made.
for mode in exact sampled; do
  run threads -time-phases-mode=$mode -time-phases-interval=1ms \
    -time-phases-format=json -time-phases-output=reports/$mode/
  test "$(find reports/$mode -type f | wc -l)" = 1
  grep -q '"peak_memory_bytes": [1-9]' reports/$mode/*.json
  phasetime show reports/$mode | grep -E ' 4 +0 +work$'
done

run vm -time-phases-unit-log=units.jsonl -time-phases-output=table.txt
phasetime show units.jsonl | grep -E 'baseline +f$'

run vm -time-phases-output=missing/file 2>&1 | grep 'cannot write.*the report follows'
