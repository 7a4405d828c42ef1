#!/usr/bin/env bash
# Times unchanged rustc, Numba and Julia with the preload, and sets the figures
# against each host's own. Numba and, if there is none on the PATH, rustc come
# from the system's packages. Julia, and the headers of its LLVM, come from
# conda-forge, and so need micromamba.
#
# Usage: utils/check-hosts.sh
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
folder=$PWD/build-hosts

utils/install-deps.sh hosts
rust_llvm=$(rustc -vV | sed -n 's/^LLVM version: \([0-9]*\).*/\1/p')
LLVM_VERSION=$rust_llvm utils/install-deps.sh demo
if [[ ! -d $folder/llvm-18 ]]; then
  micromamba create -y -q -p "$folder/julia" -c conda-forge julia=1.12
  micromamba create -y -q -p "$folder/llvm-18" -c conda-forge --no-deps llvmdev=18
fi

cmake -S . -B "$folder" -G Ninja --log-level=WARNING -DPHASETIME_BUILD_TESTS=OFF \
  -DCMAKE_UNITY_BUILD=ON -DPHASETIME_BACK_ENDS="14;$rust_llvm;$folder/llvm-18"
cmake --build "$folder" --parallel "$(nproc)" --target PhaseTimePreload
PATH=$folder/julia/bin:$PATH utils/check-hosts.py "$folder/lib/PhaseTimePreload.so"
