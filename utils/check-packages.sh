#!/usr/bin/env bash
# Makes the packages, and times a compile with each in a fresh Debian root.
#
# Usage: utils/check-packages.sh [BUILD-FOLDER]
#
# It needs root, the network and 2 GB. The root has this system's release, and is
# filled from this system's first mirror of it.
set -euo pipefail
trap 'echo "check-packages.sh: failed: $BASH_COMMAND" >&2' ERR

cd "$(dirname "${BASH_SOURCE[0]}")/.."
build=${1:-build}
work=$(mktemp -d "$(realpath "$build")/packages.XXXXXX")
trap 'rm -rf --one-file-system "$work"' EXIT
root=$work/root
version=$(utils/install-deps.sh --llvm-version)

# Runs a script in the root. Its /proc and /dev go away with it.
inside() {
  # shellcheck disable=SC2016
  unshare --mount sh -ec \
    'mount -t proc proc "$1/proc" && mount --rbind /dev "$1/dev"
    exec chroot "$1" bash -euo pipefail -c "cd /work; $2"' - "$root" "$1"
}

add() {
  inside "DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends $*" \
    >"$work/apt.log"
}

# times_a_compile TOOL
times_a_compile() {
  inside "'$1' run --format=table -o times -- clang-$version -O2 -c sudoku.c
    grep ' InstCombinePass$' times && rm times"
}

cpack --config "$build/CPackConfig.cmake" -B "$work/packages"
release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' "Release: $release" | sed -n 1p)
debootstrap --variant=minbase "$release" "$root" "$mirror" >"$work/debootstrap.log"
mkdir -p "$root/work/any folder"
cp "$work"/packages/*.deb examples/sudoku.c test/Packaging/Inputs/consumer/plain.c \
  "$root/work"

echo "== The tarball starts on a bare system"
tar -xf "$work"/packages/*.tar.gz -C "$root/work/any folder" --strip-components=1
unpacked="/work/any folder/bin/phasetime"
inside "'$unpacked' host >/dev/null"

echo "== The tarball times a compile"
add "clang-$version"
times_a_compile "$unpacked"
rm -r "$root/work/any folder"

echo "== phasetime times a compile"
add './phasetime_*.deb'
times_a_compile phasetime
test -s "$root/usr/share/man/man1/phasetime.1"

echo "== phasetime-jit times a program"
add './phasetime-jit_*.deb'
inside "clang-$version -O1 -emit-llvm -c sudoku.c
  phasetime-jit -time-phases sudoku.bc 2>&1 | grep ' execute$'"

echo "== phasetime-dev builds a host"
add './phasetime-dev_*.deb' pkg-config
for library in phasetime phasetime-shared; do
  inside "clang-$version plain.c \$(pkg-config --cflags --libs $library) -o host
    PHASETIME_OPTIONS=-time-phases ./host 2>&1 | grep ' parse$'"
done
