#!/usr/bin/env bash
# Times the node on the PATH, and prints what node.test checks.
set -eu
inputs=$(dirname "$0")
export XDG_CACHE_HOME=$PWD/cache
rm -rf work && mkdir work && cd work
# A compile in the background might not be done before the program is.
program=(node --no-concurrent-recompilation --no-concurrent-osr "$inputs/shapes.js")

# A program's output, status and folder are its own, and its options apply.
NODE_OPTIONS=--title=secret phasetime run --jit --format=json -o ../run.json -- \
  sh -c '"$@"' sh "${program[@]}" 2>../summary || echo "status $?"
echo "files: $(find . -type f | wc -l)"
cat ../summary
grep -c secret ../run.json || true

# The program's own traces still reach its output, and count once.
phasetime run --jit --format=json -o ../both.json -- \
  node --trace-opt --trace-deopt "${program[@]:1}" >../printed 2>/dev/null || true
python3 "$inputs/agree.py" ../both.json ../printed
grep -c '"execute"' ../both.json || true

phasetime run --jit -- "${program[@]}" kill 2>&1 || true

# V8 prints part of this message even if its traces go to a file.
program[-1]=$inputs/depends.js
node --trace-deopt "${program[@]:1}" | grep -o -m 1 'marking dependent code'
echo "output: $(phasetime run --jit -- "${program[@]}" 2>/dev/null)."

# The compiler's threads have finished before node writes the trace.
phasetime run --jit -- node "$inputs/exit.js" 2>../summary || echo "status $?"
echo "partial: $(grep -c Partial: ../summary)"
