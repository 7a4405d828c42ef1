#!/usr/bin/env bash
# Times the java on the PATH, and prints what java.test checks.
set -eu
inputs=$(dirname "$0")
export XDG_CACHE_HOME=$PWD/cache
rm -rf work && mkdir work && cd work

# A program's output, status and folder are its own, and its options apply.
javac -d . "$inputs/Shapes.java"
find . | sort >../before
JAVA_TOOL_OPTIONS=-Dsecret=hunter2 phasetime run --jit --format=json -o ../run.json -- \
  sh -c 'java -Xbatch Shapes' 2>../summary || echo "status $?"
find . | sort | diff ../before -
cat ../summary
grep -c hunter2 ../run.json || true
phasetime show --group=classes ../run.json

# -XX:+CITime tells of the same compiles, which count once.
phasetime run --jit --format=json -o ../both.json -- \
  java -Xbatch -XX:+CITime Shapes >../printed 2>/dev/null || true
python3 "$inputs/agree.py" ../both.json ../printed
grep -c 'Compile Time' ../both.json || true
phasetime diff ../run.json ../both.json | grep -c 'C2 compile'

phasetime run --jit -- java Shapes kill 2>&1 | tee ../killed
id=$(sed -nE 's/.*\(process ([0-9]+)\).*/\1/p' ../killed)
echo "left: $(find /tmp -maxdepth 1 -name "hs_c*_pid$id.log" | wc -l)"
