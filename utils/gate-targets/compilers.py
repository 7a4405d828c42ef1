#!/usr/bin/env python3
"""Measures how often `phasetime gate` is right about whole compiles.

Each case slows one part of a real compile, and gives the row that the verdict
must name first. The unchanged cases count false alarms.
"""

import argparse
import collections
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

# With -DPLANT, the front end evaluates a long constant expression.
SOURCE = """
#ifdef PLANT
constexpr unsigned spin() {
  unsigned Sum = 0;
  for (unsigned I = 0; I != PLANT; ++I)
    Sum = Sum * 31 + I;
  return Sum;
}
static_assert(spin() != 1, "");
#endif
template <int N> long work(long *P, long Size) {
  long Sum = N;
  for (long I = 0; I != Size; ++I)
    Sum = P[I] & N ? Sum * P[I + N] : Sum / (P[I] + N);
  return Sum;
}
template <int N> void *table(void **To) {
  *To = (void *)work<N>;
  if constexpr (N > 1)
    table<N - 1>(To + 1);
  return To;
}
template void *table<40>(void **);
"""


class Case(NamedTuple):
    base: str
    new: str
    # A part of the name of the row that must come first; empty if unchanged.
    row: str = ""


def list_cases(args: argparse.Namespace) -> dict[str, Case]:
    flags = "-std=c++17 -O2 -c input.cpp -o input.o"
    plugin = args.build.resolve() / "lib/PhaseTimePlugin.so"
    clang = f"{args.clang} -fplugin={plugin} {flags}"
    gcc = f"{args.gcc} -ftime-report {flags}"
    spin = "awk 'BEGIN { for (i = 0; i < 500000; ++i) s += i }'"
    return {
        "clang-unchanged": Case(clang, clang),
        "front-end": Case(clang, f"{clang} -DPLANT=10000", "Pars"),
        "machine-pass": Case(clang, f"{clang} -mllvm -verify-regalloc", "Greedy"),
        "outside": Case(clang, f"{clang}; {spin}", "(outside every scope)"),
        "gcc-unchanged": Case(gcc, gcc),
        "gcc": Case(gcc, f"{gcc} -DPLANT=50000", "constant expression"),
    }


def judge(args: argparse.Namespace, case: Case, folder: str) -> tuple[str, float]:
    """Returns what came of one comparison, and its seconds."""
    start = time.monotonic()
    result = subprocess.run(
        [args.build.resolve() / "bin/phasetime", "gate", "--format=json"]
        + ["--base", case.base, "--new", case.new, f"--max-time={args.max_time}"],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    if result.returncode not in (0, 1, 3):
        sys.exit(result.stderr)
    gate = json.loads(result.stdout)
    if args.verbose:
        print(f"  {gate['pairs']} pairs: {gate['summary']}", flush=True)
    outcome = str(gate["verdict"])
    if outcome == "fail" and case.row:
        is_right = case.row in gate["rows"][0]["name"]
        outcome += ", right row first" if is_right else ", WRONG row first"
    return outcome, time.monotonic() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="by default, all")
    parser.add_argument("--build", default="build", type=Path)
    parser.add_argument("--clang", default="clang++-19")
    parser.add_argument("--gcc", default="g++")
    parser.add_argument("--times", default=10, type=int, help="comparisons a case")
    parser.add_argument("--max-time", default="60s", help="the gate's option")
    parser.add_argument("--verbose", action="store_true", help="print each verdict")
    args = parser.parse_args()
    cases = list_cases(args)
    if not set(args.cases) <= set(cases):
        parser.error("the cases are " + ", ".join(cases))

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "input.cpp").write_text(SOURCE)
        for name in args.cases or cases:
            results = [judge(args, cases[name], folder) for _ in range(args.times)]
            tally = collections.Counter(outcome for outcome, _ in results)
            seconds = statistics.median(seconds for _, seconds in results)
            print(f"{name}: {dict(tally)}; median {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    main()
