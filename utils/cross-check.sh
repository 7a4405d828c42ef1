#!/bin/bash
# Builds the layers that need no LLVM for other platforms, and runs their tests.
#
# usage: utils/cross-check.sh [aarch64] [windows] [posix]     (default: all)
#
#   aarch64  Linux on AArch64, under qemu-user
#   windows  Windows on x86-64, under Wine
#   posix    the fallback for macOS and the BSDs, on this machine
#
# Builds go to build/cross, or to $PHASETIME_CROSS_DIR.
set -euo pipefail

source_dir=$(cd "$(dirname "$0")/.." && pwd)
cross_dir=$(realpath -m "${PHASETIME_CROSS_DIR:-$source_dir/build/cross}")
gtest_dir=/usr/src/googletest

fail() {
  echo "cross-check.sh: error: $*" >&2
  exit 1
}

# need PROGRAM PACKAGE
need() {
  command -v "$1" >/dev/null || fail "$1 is missing; install $2"
}

# check PLATFORM CMAKE_ARGUMENT...
check() {
  local build_dir=$cross_dir/$1
  echo "== $1"
  shift
  if command -v ccache >/dev/null; then
    set -- "$@" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
  fi
  cmake -G Ninja -S "$source_dir" -B "$build_dir" --log-level=WARNING \
    -DPHASETIME_CORE_ONLY=ON -DPHASETIME_REQUIRE_ALL=ON -DPHASETIME_WERROR=ON \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-O0 "$@"
  cmake --build "$build_dir"
  ctest --test-dir "$build_dir" --output-on-failure --no-tests=error
}

check_aarch64() {
  need aarch64-linux-gnu-g++ g++-aarch64-linux-gnu
  need qemu-aarch64 qemu-user
  # qemu looks under this root first. It gives the clock source of an Arm
  # kernel, so that the tests use the CPU's counter.
  export QEMU_LD_PREFIX=$cross_dir/aarch64-root
  local clocks=$QEMU_LD_PREFIX/sys/devices/system/clocksource/clocksource0
  mkdir -p "$clocks"
  echo arch_sys_counter >"$clocks/current_clocksource"
  ln -sfn /usr/aarch64-linux-gnu/lib "$QEMU_LD_PREFIX/lib"
  check aarch64 -DPHASETIME_GTEST_SOURCE_DIR="$gtest_dir" \
    -DCMAKE_TOOLCHAIN_FILE="$source_dir/cmake/Toolchain-AArch64.cmake"
}

check_windows() {
  need x86_64-w64-mingw32-g++-posix g++-mingw-w64-x86-64-posix
  need wine "wine and wine64"
  # A prefix of its own, with no offer to download Mono or Gecko.
  export WINEPREFIX=$cross_dir/wine WINEDEBUG=-all
  export WINEDLLOVERRIDES="mscoree,mshtml="
  mkdir -p "$WINEPREFIX"
  check windows -DPHASETIME_GTEST_SOURCE_DIR="$gtest_dir" \
    -DCMAKE_TOOLCHAIN_FILE="$source_dir/cmake/Toolchain-Windows.cmake"
}

check_posix() {
  check posix -DPHASETIME_HOST_PLATFORM=POSIX
}

[ $# -gt 0 ] || set -- aarch64 windows posix
for platform; do
  declare -F "check_$platform" >/dev/null ||
    fail "unknown platform '$platform'; use aarch64, windows or posix"
done
need cmake cmake
need ninja ninja-build
[ -d "$gtest_dir" ] || fail "$gtest_dir is missing; install libgmock-dev"
for platform; do
  "check_$platform"
done
