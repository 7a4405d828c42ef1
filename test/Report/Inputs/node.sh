#!/usr/bin/env bash
# Usage: node.sh FOLDER SCRIPT [ARGUMENT]...
# Runs a script with the packages of package.json, installed once in FOLDER.
set -euo pipefail

mkdir -p "$1"
folder=$(realpath "$1")
shift
wanted=$(dirname "$0")/package.json
(
  flock 9
  if ! cmp -s "$wanted" "$folder/installed.json"; then
    cp "$wanted" "$folder/package.json"
    npm install --prefix "$folder" --no-package-lock --ignore-scripts \
      --no-audit --no-fund --no-update-notifier >&2
    cp "$wanted" "$folder/installed.json"
  fi
) 9>"$folder/lock"
NODE_PATH=$folder/node_modules exec node "$@"
