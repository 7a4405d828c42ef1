#!/usr/bin/env bash
# Fuzzes every reader with libFuzzer, under ASan and UBSan.
#
# Usage: utils/fuzz.sh [SECONDS [BUILD-FOLDER]]
#
# Exits with 0 if it finds nothing. A finding lands in the build folder as
# crash-*, timeout-* or oom-*; once it is fixed, make it a test in test/Import.
set -euo pipefail

source_dir=$(cd "$(dirname "$0")/.." && pwd)
seconds=${1:-60}
build=${2:-$source_dir/build-fuzz}
clang=${CLANG:-clang-19}

cmake -G Ninja -S "$source_dir" -B "$build" --log-level=WARNING \
  -DCMAKE_C_COMPILER="$clang" -DCMAKE_CXX_COMPILER="${clang/clang/clang++}" \
  -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-O1 -D_GLIBCXX_ASSERTIONS" \
  -DPHASETIME_BUILD_TESTS=OFF -DCMAKE_UNITY_BUILD=ON \
  -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 \
  -DPHASETIME_SANITIZE=fuzzer-no-link,address,undefined
cmake --build "$build" --target phasetime-fuzz

mkdir -p "$build/corpus"
# The large inputs are cut to max_len, so those in Inputs/small matter most.
# LLVM's own libraries do not unpoison the memory of their allocators.
ASAN_OPTIONS=allow_user_poisoning=0 "$build/bin/phasetime-fuzz" \
  -max_total_time="$seconds" -max_len=4096 -timeout=20 -verbosity=0 \
  -print_final_stats=1 -artifact_prefix="$build/" \
  -dict="$source_dir/utils/phasetime-fuzz/tokens.dict" \
  "$build/corpus" "$source_dir/test/Import/Inputs"
