# shellcheck shell=bash
# What the packaging tests share. Each works in $work, outside the checkout.
# usage: source common.sh CMAKE BUILD_DIR

cmake=$1
build_dir=$2
work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT
cp -r "$(dirname "${BASH_SOURCE[0]}")/consumer" "$work"
cd "$work" || exit

# Installs to $work/prefix by way of another place, since a prefix may move.
install_phasetime() {
  "$cmake" --install "$build_dir" --prefix "$work/first" &&
    mv "$work/first" "$work/prefix"
}

# configure LANGUAGE SOURCE TARGET CMAKE_ARGUMENT...
configure() {
  "$cmake" -S consumer -B "build-$1" -DCMAKE_PREFIX_PATH="$work/prefix" \
    -DLANGUAGE="$1" -DSOURCE="$2" -DLINK="$3" "${@:4}"
}

# expect_report COMMAND...
expect_report() {
  "$@" 2>&1 | grep -E '^ +0.0010 \(100.0%\) +0.0010 \(100.0%\) +1 +0 +parse$'
}

# run PROGRAM SOURCE: passes the flags in the way that the source expects.
run() {
  local flags=(-time-phases -time-phases-clock=step)
  if [ "$2" = flags.cpp ]; then
    expect_report "$1" "${flags[@]}"
  else
    expect_report env PHASETIME_OPTIONS="${flags[*]}" "$1"
  fi
}

# consume LANGUAGE SOURCE TARGET CMAKE_ARGUMENT...
consume() {
  configure "$@" &&
    "$cmake" --build "build-$1" --target consumer --parallel 2 &&
    run "build-$1/consumer" "$2"
}
