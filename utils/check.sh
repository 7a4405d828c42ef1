#!/usr/bin/env bash
# Installs what is missing, builds PhaseTime and runs its tests.
set -euo pipefail

usage() {
  cat <<'END'
Usage: utils/check.sh [--all | STAGE...]

  test       build everything in build/, and run GoogleTest and lit (default)
  consumers  the slow tests: browsers, Prometheus, pprof, packaging, simulations
  lint       clang-format, clang-tidy, shellcheck, flake8 and mypy
  llvm-14    build and test on LLVM 14, with g++, compiling each file alone
  llvm-22    build and test on LLVM 22, with clang
  llvms      test the plugin and the JIT on each LLVM from 14 to 22 on offer
  asan       build and test under AddressSanitizer and UBSan
  tsan       build and test under ThreadSanitizer
  cross      test the two-file build on AArch64 (qemu) and Windows (Wine)
  cross-unit run the recorder's unit tests there, and on the POSIX fallback
  vms        time the latest Java and Node too, from conda-forge (micromamba)
  hosts      time unchanged rustc, Numba and Julia
  packages   make the packages, and time a compile with each in a fresh Debian root
  fuzz       fuzz the readers for half a minute

LLVM_VERSION chooses the LLVM for test and consumers. ccache is used if present.
lint and llvm-22 need LLVM 22, which Debian 12 has in bookworm-security.
END
}

all_stages=(test consumers lint llvm-14 llvm-22 llvms asan tsan cross cross-unit
  vms hosts packages fuzz)
cd "$(dirname "${BASH_SOURCE[0]}")/.."

if command -v ccache >/dev/null; then
  export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
  export CCACHE_BASEDIR=$PWD
fi

# Compiling files in batches parses the headers once, and takes half the time.
unity=(-DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16)
# No optimisation, and assertions on.
quick=(-DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-O0)

# configure FOLDER [CMAKE_ARGUMENT...]
configure() {
  local folder=$1 version generator=(-G Ninja) may_skip=
  utils/install-deps.sh test
  version=$(utils/install-deps.sh --llvm-version)
  [[ -f $folder/CMakeCache.txt ]] && generator=()
  # Only one version of MLIR can be installed at a time.
  [[ -d /usr/lib/llvm-$version/include/mlir ]] || may_skip="the MLIR adapter"
  cmake -S . -B "$folder" "${generator[@]}" -DPHASETIME_LLVM_VERSION="$version" \
    -DPHASETIME_REQUIRE_ALL=ON -DPHASETIME_MAY_SKIP="$may_skip" \
    -DPHASETIME_WERROR="${CI:-OFF}" "${unity[@]}" "${@:2}"
}

# build FOLDER [CMAKE_ARGUMENT...]
build() {
  configure "$@"
  cmake --build "$1" --parallel "$(nproc)"
}

# build_and_test FOLDER [CMAKE_ARGUMENT...]
build_and_test() {
  build "$@"
  ctest --test-dir "$1" --output-on-failure --no-tests=error -j "$(nproc)"
}

# sanitize FOLDER SANITIZERS
sanitize() {
  utils/install-deps.sh sanitizers
  CC=clang-19 CXX=clang++-19 LLVM_VERSION=19 build_and_test "$1" \
    -DPHASETIME_SANITIZE="$2" -DPHASETIME_BACK_ENDS=19 "${quick[@]}"
}

run_stage() {
  case $1 in
    test) build_and_test build ;;
    consumers)
      utils/install-deps.sh consumers
      build build
      # Debian has no linters for the CI recipes; without them, two tests skip.
      if command -v micromamba >/dev/null && [[ ! -d build/linters ]]; then
        micromamba create -y -q -p "$PWD/build/linters" -c conda-forge \
          actionlint check-jsonschema || rm -rf build/linters
      fi
      PATH=$PATH:$PWD/build/linters/bin PHASETIME_TEST_ALL=only \
        ctest --test-dir build --output-on-failure -R '^(lit|CompareTests)$'
      ;;
    lint)
      utils/install-deps.sh lint
      build build
      utils/lint.sh build
      ;;
    llvm-14)
      LLVM_VERSION=14 build_and_test build-14 "${quick[@]}" -DCMAKE_UNITY_BUILD=OFF
      ;;
    llvm-22)
      CC=clang-22 CXX=clang++-22 LLVM_VERSION=22 build_and_test build-22 "${quick[@]}"
      ;;
    llvms)
      build build
      PATH=$PWD/build/bin:$PATH utils/check-llvms.sh
      ;;
    asan)
      # LLVM's own libraries do not unpoison the memory of their allocators.
      ASAN_OPTIONS=allow_user_poisoning=0 sanitize build-asan address,undefined
      ;;
    tsan)
      # A forked child starts background threads of its own.
      local options="halt_on_error=1 die_after_fork=0"
      TSAN_OPTIONS="$options suppressions='$PWD/utils/tsan-suppressions.txt'" \
        sanitize build-tsan thread
      ;;
    cross)
      utils/install-deps.sh cross
      build build
      ctest --test-dir build --output-on-failure --no-tests=error -C Cross -R lit-cross
      ;;
    cross-unit)
      utils/install-deps.sh test cross
      utils/cross-check.sh
      ;;
    vms)
      build build
      [[ -d build/vms ]] ||
        micromamba create -y -q -p "$PWD/build/vms" -c conda-forge openjdk nodejs
      LIT_FILTER=Run/VMs/ ctest --test-dir build --output-on-failure -R '^lit$'
      ;;
    hosts) utils/check-hosts.sh ;;
    packages)
      utils/install-deps.sh packages
      build build
      utils/check-packages.sh build
      ;;
    fuzz)
      utils/install-deps.sh test sanitizers
      utils/fuzz.sh 30
      ;;
  esac
}

case ${1:-} in
  "") set -- test ;;
  --all) set -- "${all_stages[@]}" ;;
  -h | --help) usage && exit ;;
esac
for stage; do
  if [[ " ${all_stages[*]} " != *" $stage "* ]]; then
    echo "check.sh: error: unknown stage '$stage'; try --help" >&2
    exit 2
  fi
done
for stage; do
  echo "== $stage"
  SECONDS=0
  run_stage "$stage"
  echo "== $stage passed in $SECONDS s"
done
