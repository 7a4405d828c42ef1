#!/usr/bin/env bash
# Runs the formatter and the linters on every tracked file.
#
# Usage: utils/lint.sh [BUILD-FOLDER]
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
build=${1:-build}

# each PATHSPEC... -- COMMAND...
each() {
  local specs=()
  while [[ $1 != -- ]]; do
    specs+=("$1")
    shift
  done
  git ls-files -z -- "${specs[@]}" | xargs -0 -r "${@:2}"
}

# The formatter would break the RUN and CHECK lines of lit's own test files.
each '*.h' '*.c' '*.cpp' ':!:test' -- clang-format-19 --dry-run --Werror
each 'test/*Inputs/*.cpp' -- clang-format-19 --dry-run --Werror
each '*.sh' .ci/run -- shellcheck
each '*.py' -- flake8 --max-line-length 88
each '*.py' ':!:test' ':!:examples/*/lit.*' -- -n 1 mypy --strict
each '*.js' '*.cjs' -- bash test/Report/Inputs/node.sh "$build/node" \
  "$build/node/node_modules/.bin/eslint" --config .eslint.config.cjs

utils/check-layers.py

# Version 22 skips the system headers, which makes it three times as fast as 19.
# In a unity build, the files that it is given include the sources, and
# GCC gets a warning flag that clang does not know.
run-clang-tidy-22 -quiet -p "$build" -j "$(nproc)" \
  -checks=-bugprone-suspicious-include -extra-arg=-Wno-unknown-warning-option \
  "^$PWD/(lib|utils|unittests|test|examples)/.*\.cpp$" \
  "^$PWD/$build/(lib|utils|unittests|test|examples)/.*/Unity/.*\.cxx$"
