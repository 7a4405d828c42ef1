#!/usr/bin/env bash
# Usage: make-pages.sh FOLDER
# Writes the pages that page.js uses.
set -euo pipefail

here=$(dirname "$0")
inputs=$here/../../Inputs
mkdir -p "$1"
for name in build names vm; do
  phasetime show --format=html "$inputs/$name.json" -o "$1/$name.html"
done
phasetime show --format=html "$here/nested.json" -o "$1/nested.html"
phasetime show --format=html -o "$1/overlap.html" - <<'END'
{"format": "phasetime", "version": 1, "total_ns": 1020000000, "phases": [
 {"name": "a", "inclusive_ns": 1000000000}, {"name": "b", "inclusive_ns": 210000000}]}
END
phasetime show --format=html -o "$1/long.html" - <<'END'
{"format": "phasetime", "version": 1, "total_ns": 7200000000000, "num_inputs": 2,
 "phases": [{"name": "a", "self_ns": 7199998875000}, {"name": "b", "self_ns": 1125000}],
 "subjects": [
  {"kind": "template", "name": "f", "inclusive_ns": 720000000000},
  {"kind": "instantiation", "name": "f<(1>2)>", "inclusive_ns": 720000000000},
  {"kind": "compile step", "name": "x/util.o", "self_ns": 720000000000}],
 "slowest_inputs": [
  {"name": "1.json", "source_file": "x/util.cpp", "total_ns": 3600000000000},
  {"name": "2.json", "source_file": "y/util.cpp", "total_ns": 3600000000000}]}
END
phasetime show --format=html --unit=ms -o "$1/halves.html" - <<'END'
{"format": "phasetime", "version": 1, "total_ns": 500000,
 "phases": [{"name": "a", "self_ns": 468750}, {"name": "b", "self_ns": 31250}]}
END
phasetime show --format=html -o "$1/coarse.html" - <<'END'
{"format": "phasetime", "version": 1, "total_ns": 2000000, "origin": {"resolution_ns": 1000000},
 "phases": [{"name": "a", "self_ns": 2000000}],
 "subjects": [{"kind": "header", "name": "a.h", "inclusive_ns": 400000, "max_missing": 9}]}
END
phasetime-replay -time-phases -time-phases-format=html \
  -time-phases-output="$1/warm.html" - <<'END'
unit f
enter compile
advance 20000000
leave
finish
enter run
advance 80000000
leave
END
python3 "$inputs/big.py" 100000 10 | phasetime show --format=html -o "$1/big.html"

# Real pages.
phasetime run --format=html -o "$1/clang.html" -- \
  clang++ -O1 -c "$here/words.cpp" -o "$1/words.o"
phasetime run --format=html -o "$1/gcc.html" -- \
  g++ -O1 -ftime-report -c "$here/words.cpp" -o "$1/words.o"
phasetime show --format=html -o "$1/hotspot.html" \
  "$here/../../../Import/Inputs/jit/hotspot-logcompilation.log"
