#!/usr/bin/env bash
# Builds phasetime-jit, and times a C or C++ program under it.
set -euo pipefail

usage() {
  cat <<'END'
Usage: utils/demo.sh [FILE.c|FILE.cpp [ARGUMENT...]]

Installs what is missing, builds phasetime-jit in build/, and runs FILE (by
default examples/sudoku.c) under it with -time-phases.

  LLVM_VERSION       the major version of LLVM to use
  CFLAGS             more flags for clang, such as -I and -D
  JIT_FLAGS          flags for phasetime-jit, in place of the default:
                     -lazy -time-phases-format=summary
END
}

fail() {
  echo "demo.sh: error: $1" >&2
  exit 2
}

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
source=${1:-$root/examples/sudoku.c}
case $source in
  -h | --help) usage && exit ;;
  *.c) compiler=clang ;;
  *.cpp | *.cc | *.cxx) compiler=clang++ ;;
  *) fail "$source is no C or C++ file; try --help" ;;
esac
[[ -f $source ]] || fail "$source: no such file"

"$root/utils/install-deps.sh" demo
version=$("$root/utils/install-deps.sh" --llvm-version)

# Everything but the program's own output goes to standard error.
echo "== Building phasetime-jit with LLVM $version" >&2
generator=(-G Ninja)
[[ -f $build/CMakeCache.txt ]] && generator=()
cmake -S "$root" -B "$build" "${generator[@]}" --log-level=WARNING \
  -DPHASETIME_LLVM_VERSION="$version" -DCMAKE_UNITY_BUILD=ON \
  -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 >&2
cmake --build "$build" --target phasetime-jit --parallel "$(nproc)" >&2

# The JIT does the optimising, so clang only prepares the IR for it.
echo "== Compiling $source to LLVM IR" >&2
read -ra cflags <<<"${CFLAGS:-}"
"$compiler-$version" -O2 -Xclang -disable-llvm-passes -emit-llvm -c \
  "${cflags[@]}" "$source" -o "$build/demo.bc"

read -ra flags <<<"${JIT_FLAGS--lazy -time-phases-format=summary}"
command=("$build/bin/phasetime-jit" -time-phases "${flags[@]}" "$build/demo.bc"
  "${@:2}")
echo "== ${command[*]}" >&2
exec "${command[@]}"
