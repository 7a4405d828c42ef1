#!/usr/bin/env python3
"""Measures how often `phasetime gate` is right about real compiles.

A case that ends in "unchanged" compares a command with itself, and counts false
alarms. Any other slows one part of a compile, and counts the verdicts that name
that part first:

  front-end       clang evaluates a long constant expression
  machine-pass    clang verifies the code during register allocation
  outside         a busy process follows clang
  gcc             GCC evaluates a long constant expression
  pass-N          opt's inliner takes N% longer; the threshold is half of that
  header          the source includes <regex>, which must be named as the cause
  pass-N-unchanged, clang-unchanged, gcc-unchanged

The pass-N cases compile a file from /usr/src/googletest. For a check in a few
minutes, give --times=2 --max-time=15s and the cases pass-6 and clang-unchanged.
"""

import argparse
import collections
import json
import re
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

DEFAULT_CASES = (
    "front-end machine-pass outside gcc header clang-unchanged gcc-unchanged"
)
GOOGLETEST = "/usr/src/googletest/googletest"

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
template void *table<16>(void **);
"""


class Case(NamedTuple):
    base: str
    new: str
    # A part of the name of the row that must come first; empty if unchanged.
    row: str = ""
    flags: tuple[str, ...] = ()
    # The end of the name of something that the verdict must give as a cause.
    cause: str = ""


class Result(NamedTuple):
    outcome: str
    pairs: int
    seconds: float
    cpu_seconds: float


class Bench:
    """The programs of a build folder, and a folder to run them in."""

    def __init__(self, build: Path, scratch: str) -> None:
        self.build = build.resolve()
        self.scratch = scratch
        self.llvm_bin = (self.build / "utils/gate-targets/llvm-bin").read_text()
        self.plugin = self.build / "lib/PhaseTimePlugin.so"

    def opt(self, percent: float) -> str:
        if not Path(self.scratch, "input.bc").exists():
            subprocess.run(
                [f"{self.llvm_bin}/clang++", "-O2", "-c", "-emit-llvm", "-oinput.bc"]
                + ["-Xclang", "-disable-llvm-passes", f"-I{GOOGLETEST}/include"]
                + [f"-I{GOOGLETEST}", f"{GOOGLETEST}/src/gtest-filepath.cc"],
                cwd=self.scratch,
                check=True,
            )
        # Both sides load the same plugins, and differ only in the spinning.
        return f"PLANT_PERCENT={percent:g} " + shlex.join(
            [f"{self.llvm_bin}/opt", "-O2", "-disable-output", "input.bc"]
            + [f"-load-pass-plugin={self.build}/lib/PhaseTimePlant.so"]
            + [f"-load-pass-plugin={self.plugin}"]
        )

    def case(self, name: str) -> Case:
        if match := re.fullmatch(r"pass-([\d.]+)(-unchanged)?", name):
            percent = float(match[1])
            flags = (f"--threshold={percent / 2:g}%", "--shared-tolerance=10%")
            if match[2]:
                return Case(self.opt(0), self.opt(0), "", flags)
            return Case(self.opt(0), self.opt(percent), "InlinerPass", flags)

        Path(self.scratch, "input.cpp").write_text(SOURCE)
        job = ["-std=c++17", "-O2", "-c", "input.cpp"]
        clang = [f"{self.llvm_bin}/clang++"]
        cc, gcc = shlex.join(clang + job), shlex.join(["g++", "-ftime-report"] + job)
        spin = "awk 'BEGIN { for (i = 0; i < 300000; ++i) s += i }'"
        cases = {
            "front-end": Case(cc, f"{cc} -DPLANT=5000", "parse"),
            "machine-pass": Case(cc, f"{cc} -mllvm -verify-regalloc", "Greedy"),
            "outside": Case(cc, f"{cc}; {spin}", "(outside every scope)"),
            "gcc": Case(gcc, f"{gcc} -DPLANT=30000", "constant expression"),
            "header": Case(cc, f"{cc} -include regex", "parse header", (), "/regex"),
            "clang-unchanged": Case(cc, cc),
            "gcc-unchanged": Case(gcc, gcc),
        }
        if name not in cases:
            sys.exit(f"evaluate.py: error: no case is named '{name}'; see --help")
        return cases[name]

    def judge(self, case: Case, flags: list[str], verbose: bool) -> Result:
        start, cpu_start = time.monotonic(), children_cpu_seconds()
        ended = subprocess.run(
            [f"{self.build}/bin/phasetime", "gate", "--format=json"]
            + ["--base", case.base, "--new", case.new, *case.flags, *flags],
            cwd=self.scratch,
            capture_output=True,
            text=True,
        )
        if ended.returncode not in (0, 1, 3):
            sys.exit(ended.stderr)
        gate = json.loads(ended.stdout)
        if verbose:
            print(f"  {gate['pairs']} pairs: {gate['summary']}", flush=True)
        outcome = str(gate["verdict"])
        if outcome == "fail" and case.row:
            is_right = case.row in gate["rows"][0]["name"]
            causes = [cause["name"] for cause in gate.get("causes", [])]
            is_right &= any(name.endswith(case.cause) for name in causes + [""])
            outcome += " with the right row first" if is_right else " on another row"
        cpu_seconds = children_cpu_seconds() - cpu_start
        return Result(outcome, gate["pairs"], time.monotonic() - start, cpu_seconds)


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def summarize(results: list[Result]) -> str:
    tally = collections.Counter(result.outcome for result in results)
    pairs = statistics.median(result.pairs for result in results)
    seconds = statistics.median(result.seconds for result in results)
    cpu_seconds = statistics.median(result.cpu_seconds for result in results)
    return (
        ", ".join(f"{count} {outcome}" for outcome, count in tally.most_common())
        + f"; medians: {pairs:.0f} pairs, {seconds:.0f} s, {cpu_seconds:.0f} CPU s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", nargs="*", help="default: " + DEFAULT_CASES)
    parser.add_argument(
        "--build",
        default="build",
        type=Path,
        help="a folder with the targets phasetime, PhaseTimePlugin and PhaseTimePlant",
    )
    parser.add_argument("--times", default=10, type=int, help="comparisons a case")
    parser.add_argument("--max-time", default="60s", help="the gate's option")
    parser.add_argument("--verbose", action="store_true", help="print each verdict")
    args = parser.parse_args()
    flags = [f"--max-time={args.max_time}"]

    try:
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(args.build, scratch)
            for name in args.cases or DEFAULT_CASES.split():
                case = bench.case(name)
                results = [
                    bench.judge(case, flags, args.verbose) for _ in range(args.times)
                ]
                print(f"{name}: {summarize(results)}", flush=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"evaluate.py: error: {error}")


if __name__ == "__main__":
    main()
