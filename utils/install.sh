#!/usr/bin/env bash
# Builds the phasetime tool, and installs it.
set -euo pipefail

usage() {
  cat <<'END'
Usage: utils/install.sh [PREFIX]

Installs what is missing, builds the phasetime tool and its plugin in build/, and
installs them in PREFIX, with a manual page and completions. PREFIX is /usr/local
for root, and ~/.local for anyone else.

  LLVM_VERSION       the major version of LLVM to build with
END
}

prefix=$HOME/.local
((EUID == 0)) && prefix=/usr/local
case $#,${1:-} in
  0,) ;;
  1,-h | 1,--help) usage && exit ;;
  1,[!-]*) prefix=$1 ;;
  *) usage >&2 && exit 2 ;;
esac

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
options=(--log-level=WARNING -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16)
# On other systems, CMake names what is missing.
if command -v apt-get >/dev/null; then
  "$root/utils/install-deps.sh" demo
  options+=("-DPHASETIME_LLVM_VERSION=$("$root/utils/install-deps.sh" --llvm-version)")
  [[ -f $build/CMakeCache.txt ]] || options+=(-G Ninja)
fi

cmake -S "$root" -B "$build" "${options[@]}"
cmake --build "$build" --target PhaseTimeTool --parallel "$(nproc)"
for component in Tool Bundled; do
  cmake --install "$build" --prefix "$prefix" --component $component
done
echo "== Installed $prefix/bin/phasetime"
[[ :$PATH: == *:$prefix/bin:* ]] || echo "== Add $prefix/bin to your PATH"
