#!/usr/bin/env bash
# Installs the Debian or Ubuntu packages that a task lacks, and says which.
#
# Usage: utils/install-deps.sh demo|test|consumers|lint|sanitizers|cross|packages...
#        utils/install-deps.sh --llvm-version
#
# LLVM_VERSION chooses LLVM. By default it is 19, or else the best on offer.
set -euo pipefail

fail() {
  echo "install-deps.sh: error: $*" >&2
  exit 1
}

is_installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

is_on_offer() {
  [[ $(LC_ALL=C apt-cache policy "$1" 2>/dev/null) =~ Candidate:\ [0-9] ]]
}

apt_get() {
  local sudo=()
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "run as root: apt-get $*"
    sudo=(sudo)
  fi
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -y "$@" >&2
}

updated=
update_once() {
  [[ $updated ]] || apt_get update
  updated=1
}

choose_llvm() {
  version=${LLVM_VERSION:-}
  [[ $version ]] && return
  is_installed llvm-19-dev || is_on_offer llvm-19-dev || update_once
  for version in 19 22 21 20 18 17 16 15 14; do
    if is_installed "llvm-$version-dev" || is_on_offer "llvm-$version-dev"; then
      return
    fi
  done
  fail "this system offers no LLVM from 14 to 22"
}

# The MLIR packages of different versions conflict, so leave any other alone.
mlir_package() {
  local others
  others=$(dpkg-query -W -f '${db:Status-Status}\n' 'libmlir-*-dev' 2>/dev/null) || true
  grep -qx installed <<<"$others" && return
  is_on_offer "libmlir-$version-dev" || update_once
  if is_on_offer "libmlir-$version-dev"; then
    echo "libmlir-$version-dev"
  fi
}

# unless_on_path PROGRAM PACKAGE, for a program that often comes from elsewhere.
unless_on_path() {
  command -v "$1" >/dev/null || echo "$2"
}

if_on_offer() {
  local package
  for package; do
    is_installed "$package" || is_on_offer "$package" || update_once
    if is_installed "$package" || is_on_offer "$package"; then
      echo "$package"
    fi
  done
}

packages_for() {
  case $1 in
    demo)
      # LLVM's own packages leave out the compression libraries that it needs.
      echo cmake ninja-build g++ zlib1g-dev libzstd-dev libsimdjson-dev \
        libexpat1-dev "llvm-$version-dev" "clang-$version" "libclang-$version-dev"
      ;;
    test)
      packages_for demo
      echo git make pkg-config python3 "llvm-$version-tools" "lld-$version" \
        libgtest-dev libgmock-dev libbenchmark-dev \
        libboost-context-dev liblua5.4-dev
      mlir_package
      unless_on_path javac default-jdk-headless
      unless_on_path node nodejs
      # PostgreSQL 15 is built with LLVM 14, and so needs that back end.
      if_on_offer postgresql-15 llvm-14-dev
      ;;
    consumers)
      echo ccache chromium firefox-esr prometheus prometheus-node-exporter
      echo dpkg-dev file fish groff-base zsh
      unless_on_path go golang-go
      unless_on_path npm npm
      ;;
    hosts)
      echo python3-numba llvm-14-dev
      unless_on_path rustc rustc
      ;;
    lint)
      echo clang-format-19 clang-tidy-22 shellcheck flake8 mypy
      unless_on_path npm npm
      ;;
    packages) echo debootstrap dpkg-dev file ;;
    sanitizers) echo clang-19 libclang-rt-19-dev ;;
    cross)
      echo g++-aarch64-linux-gnu qemu-user g++-mingw-w64-x86-64-posix wine wine64
      ;;
    *) fail "unknown task '$1'; see the top of $0" ;;
  esac
}

(($#)) || fail "name a task; see the top of $0"
command -v apt-get >/dev/null ||
  fail "this is not Debian or Ubuntu; docs/installing.md says how to use CMake"
choose_llvm
if [[ $1 == --llvm-version ]]; then
  echo "$version"
  exit
fi

missing=()
for task; do
  wanted=$(packages_for "$task")
  for package in $wanted; do
    is_installed "$package" || missing+=("$package")
  done
done
if ((${#missing[@]})); then
  echo "== Installing ${missing[*]}" >&2
  update_once
  apt_get install --no-install-recommends --no-remove "${missing[@]}"
fi
