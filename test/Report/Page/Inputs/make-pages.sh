#!/usr/bin/env bash
# Usage: make-pages.sh FOLDER
# Writes the pages that page.js uses.
set -euo pipefail

inputs=$(dirname "$0")/../../Inputs
mkdir -p "$1"
for name in build names vm; do
  phasetime show --format=html "$inputs/$name.json" -o "$1/$name.html"
done
phasetime show --format=html -o "$1/overlap.html" - <<'END'
{"format": "phasetime", "version": 1, "total_ns": 1020000000, "phases": [
 {"name": "a", "inclusive_ns": 1000000000}, {"name": "b", "inclusive_ns": 210000000}]}
END
python3 "$inputs/big.py" 100000 10 | phasetime show --format=html -o "$1/big.html"
