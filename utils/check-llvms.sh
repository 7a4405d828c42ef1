#!/usr/bin/env bash
# Builds the plugin, the preload and the JIT on each release of LLVM, and tests them.
# A release comes from the system's packages or, if micromamba is installed, from
# conda-forge. The last lines say which releases passed and which were not found.
#
# Usage: utils/check-llvms.sh [VERSION...]
#
# CONDA_LLVMS names the folder for conda's packages; by default, phasetime-llvms in the
# user's cache folder. CMake refuses an LLVM that lies inside the source tree.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
conda_llvms=${CONDA_LLVMS:-${XDG_CACHE_HOME:-$HOME/.cache}/phasetime-llvms}
lit=/usr/lib/llvm-$(utils/install-deps.sh --llvm-version)/build/utils/lit/lit.py
(($#)) || set -- {14..22}

# The layers that use no LLVM are then compiled only once.
if command -v ccache >/dev/null; then
  export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
  export CCACHE_BASEDIR=$PWD
fi

# find_llvm VERSION: sets prefix and link_flags, or fails.
find_llvm() {
  prefix=/usr/lib/llvm-$1 link_flags=
  if [[ $(LC_ALL=C apt-cache policy "llvm-$1-dev") =~ Candidate:\ [0-9] ]]; then
    LLVM_VERSION=$1 utils/install-deps.sh test
    return
  fi
  prefix=$conda_llvms/$1
  # conda's LLVM needs conda's C++ library, which is newer than the system's.
  link_flags="-L$prefix/lib -Wl,-rpath,$prefix/lib"
  if [[ ! -x $prefix/bin/llc ]]; then
    command -v micromamba >/dev/null || return
    micromamba create -y -q -p "$prefix" -c conda-forge \
      {llvmdev,llvm-tools,clangdev,clangxx,lld}="$1" || return
  fi
  ln -sf "$prefix"/libexec/llvm/{FileCheck,count,not,split-file} "$prefix/bin"
}

# check VERSION
check() {
  local folder=build-llvm-$1
  local targets=(PhaseTimePlugin PhaseTimePreload phasetime-jit ORCTests)
  # The tests only read profiles with the tool, so one build of it serves all.
  if ! command -v phasetime >/dev/null; then
    targets+=(phasetime)
    PATH+=:$PWD/$folder/bin
  fi
  # An unoptimised unity build is the quickest to make.
  cmake -S . -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 \
    -DLLVM_DIR="$prefix/lib/cmake/llvm" -DPHASETIME_LIT="$lit" \
    -DCMAKE_EXE_LINKER_FLAGS="$link_flags" -DPHASETIME_WERROR=ON \
    -DPHASETIME_BACK_ENDS="$1" &&
    cmake --build "$folder" --parallel "$(nproc)" --target "${targets[@]}" -- -k0 &&
    "$folder/unittests/ORCTests" --gtest_brief=1 &&
    python3 "$lit" -sv --no-progress-bar "$folder"/test/{Adapters/Plugin,Adapters/Preload,JIT}
}

passed=() failed=() missing=()
for version; do
  echo "== LLVM $version"
  if ! find_llvm "$version"; then
    missing+=("$version")
  elif check "$version"; then
    passed+=("$version")
  else
    failed+=("$version")
  fi
done
echo "passed: ${passed[*]:-none}"
echo "not found: ${missing[*]:-none}"
echo "failed: ${failed[*]:-none}"
((${#failed[@]} == 0 && ${#passed[@]} > 0))
