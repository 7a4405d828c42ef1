#!/usr/bin/env python3
"""Measures how often `phasetime gate` is right about a real `opt -O2`.

For each planted slowdown of InlinerPass, the threshold is half as much. The
script counts the verdicts on unchanged commands and on planted ones, idle and
beside a busy neighbour.

  live     runs the gate on opt, which takes up to a minute a comparison
  record   runs opt in pairs, and keeps the profiles in a pool
  replay   runs the gate on pairs drawn from that pool, in under a second each
"""

import argparse
import contextlib
import json
import os
import random
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterator

PLANTED_PASS = "InlinerPass"
MAX_SECONDS = 60
SIDES = ("base", "new")


@dataclass
class Decision:
    exit_code: int
    last_line: str
    pairs: int
    seconds: float


class Bench:
    """The programs of a build folder, and an input for opt."""

    def __init__(self, build: Path, googletest: Path) -> None:
        self.build = build.resolve()
        self.googletest = googletest
        self.module = self.build / "utils/gate-targets/input.bc"
        self.llvm_bin = (self.build / "utils/gate-targets/llvm-bin").read_text()

    def prepare(self) -> None:
        targets = ["phasetime", "PhaseTimePlugin", "PhaseTimePlant"]
        subprocess.run(
            ["cmake", "--build", self.build, "--target", *targets],
            check=True,
            stdout=sys.stderr,
        )
        if not self.module.exists():
            subprocess.run(
                [f"{self.llvm_bin}/clang++", "-O2", "-c", "-emit-llvm"]
                + ["-Xclang", "-disable-llvm-passes", "-o", str(self.module)]
                + [f"-I{self.googletest}", f"-I{self.googletest}/include"]
                + ["-include", "src/gtest-port.cc", "-include", "src/gtest-printers.cc"]
                + [f"{self.googletest}/src/gtest-death-test.cc"],
                check=True,
            )

    def opt(self, percent: float) -> str:
        # Both sides load the same plugins, and differ only in the spinning.
        return f"PLANT_PERCENT={percent:g} " + shlex.join(
            [
                f"{self.llvm_bin}/opt",
                f"-load-pass-plugin={self.build}/lib/PhaseTimePlant.so",
                f"-load-pass-plugin={self.build}/lib/PhaseTimePlugin.so",
                "-O2",
                "-disable-output",
                str(self.module),
            ]
        )

    def gate(self, base: str, new: str, flags: list[str]) -> Decision:
        start = time.monotonic()
        result = subprocess.run(
            [f"{self.build}/bin/phasetime", "gate", "--base", base, "--new", new]
            + [f"--max-time={MAX_SECONDS}s", *flags],
            capture_output=True,
            text=True,
        )
        if result.returncode not in (0, 1, 3):
            sys.exit(result.stderr)
        return Decision(
            result.returncode,
            result.stdout.splitlines()[-1],
            int(re.findall(r"(\d+) pairs?\b", result.stdout)[0]),
            time.monotonic() - start,
        )


@contextlib.contextmanager
def neighbours(count: int) -> Iterator[None]:
    """Keeps `count` processes busy with the processor and the memory."""
    work = "a = bytearray(1 << 25)\nwhile True: sum(bytes(a)[::16])"
    processes = [subprocess.Popen([sys.executable, "-c", work]) for _ in range(count)]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


def record(bench: Bench, folder: Path, percent: float, pairs: int) -> None:
    """Adds pairs of runs to `folder`, each made as the gate makes one."""
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(bench.opt(percent), shell=True, check=True)
    first = len(list(folder.glob("*.seconds")))
    for number in range(first, first + pairs):
        start = time.monotonic()
        for side in random.sample(SIDES, 2):
            output = shlex.quote(str(folder / f"{number}.{side}.json"))
            flags = "-time-phases -time-phases-metrics=cpu -time-phases-format=json"
            flags += f" -time-phases-output={output}"
            subprocess.run(
                bench.opt(percent if side == "new" else 0),
                shell=True,
                check=True,
                env={**os.environ, "PHASETIME_OPTIONS": flags},
            )
        (folder / f"{number}.seconds").write_text(str(time.monotonic() - start))


def pair_seconds(folder: Path) -> dict[str, float]:
    files = sorted(folder.glob("*.seconds"))
    if not files:
        sys.exit(f"{folder}: no recorded runs; use the record mode first")
    return {file.stem: float(file.read_text()) for file in files}


def replay(bench: Bench, folder: Path, unchanged: bool, flags: list[str]) -> Decision:
    """Feeds the gate as many recorded pairs as would fit in its time."""
    seconds = pair_seconds(folder)
    spent: list[float] = []
    with tempfile.TemporaryDirectory() as queue:
        for number in random.sample(list(seconds), len(seconds)):
            # The gate keeps some time to spare.
            if spent and sum(spent) + 1.25 * max(spent) + 1 > MAX_SECONDS:
                break
            sides = random.sample(SIDES, 2) if unchanged else list(SIDES)
            for side, source in zip(SIDES, sides):
                run = folder / f"{number}.{source}.json"
                Path(queue, f"{side}{len(spent):05}").write_bytes(run.read_bytes())
            spent.append(seconds[number])
        base, new = (
            f'set -- {shlex.quote(queue)}/{side}*; mv "$1" '
            '"${PHASETIME_OPTIONS##*=}"'
            for side in SIDES
        )
        # The first pair is the warm-up.
        decision = bench.gate(base, new, [*flags, f"--max-pairs={len(spent) - 1}"])
    decision.seconds = sum(spent[: decision.pairs + 1])
    return decision


def describe_pool(folder: Path) -> str:
    def share(file: Path) -> float:
        phases = json.loads(file.read_text())["phases"]
        times = {phase["name"]: float(phase["self_cpu_ns"]) for phase in phases}
        return times[PLANTED_PASS] / sum(times.values())

    seconds = pair_seconds(folder)
    base, new = (
        statistics.median(map(share, folder.glob(f"*.{side}.json"))) for side in SIDES
    )
    growth = new / (1 - new) / (base / (1 - base)) - 1
    return (
        f"{len(seconds)} pairs, {statistics.median(seconds.values()) / 2:.2f} s a run;"
        f" {PLANTED_PASS} takes {base:.1%}, and grew {growth:+.1%} beside the rest"
    )


def summarize(decisions: list[Decision], planted: bool) -> str:
    def count(exit_code: int) -> int:
        return sum(decision.exit_code == exit_code for decision in decisions)

    if planted:
        named = [d.last_line for d in decisions if PLANTED_PASS in d.last_line]
        alone = sum(";" not in line for line in named)
        text = f"{len(named)} caught and named ({alone} alone), "
        text += f"{count(1) - len(named)} misnamed, {count(0)} passed"
    else:
        text = f"{count(1)} false alarms, {count(0)} passed outright"
    seconds = [decision.seconds for decision in decisions]
    return (
        f"of {len(decisions)}, {text}, {count(3)} inconclusive; "
        f"median {statistics.median(seconds):.0f} s, longest {max(seconds):.0f} s"
    )


def evaluate(
    args: argparse.Namespace, decide: Callable[[float, list[str]], Decision]
) -> None:
    """Prints the verdicts of `decide(planted percentage, the gate's flags)`."""
    for percent in args.plants:
        flags = [f"--threshold={percent / 2:g}%"]
        if args.shared_tolerance > percent:
            flags.append(f"--shared-tolerance={args.shared_tolerance:g}%")
        print(" ", *flags)
        for planted, times in ((0, args.unchanged), (percent, args.planted)):
            decisions = [decide(planted, flags) for _ in range(times)]
            if decisions:
                label = f"planted {planted:g}%" if planted else "unchanged"
                print(f"    {label}: {summarize(decisions, planted > 0)}", flush=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", choices=["live", "record", "replay"])

    def add(flag: str, default: object, text: str, **options: Any) -> None:
        text += " (default: %(default)s)"
        parser.add_argument(flag, default=default, help=text, **options)

    add("--build", "build", "the build folder", type=Path)
    add("--googletest", "/usr/src/googletest/googletest", "its source", type=Path)
    add("--pool", "build/gate-pool", "the folder of recorded runs", type=Path)
    add("--neighbours", [0, 1], "numbers of busy processes", type=int, nargs="+")
    add("--plants", [10, 5, 3], "slowdowns, in percent", type=float, nargs="+")
    add("--unchanged", 20, "unchanged comparisons at each threshold", type=int)
    add("--planted", 10, "planted comparisons at each threshold", type=int)
    add("--pairs", 50, "pairs to add to each part of the pool", type=int)
    add("--shared-tolerance", 10, "the gate's option, in percent", type=float)
    return parser.parse_args()


def run_condition(args: argparse.Namespace, bench: Bench, count: int) -> None:
    def pool(percent: float) -> Path:
        return Path(args.pool, f"neighbours-{count}", f"planted-{percent:g}")

    print(f"{args.mode.upper()}, busy neighbours: {count}", flush=True)
    if args.mode == "live":
        with neighbours(count):
            base = bench.opt(0)
            evaluate(args, lambda p, flags: bench.gate(base, bench.opt(p), flags))
        return

    for percent in [0, *args.plants]:
        if args.mode == "record":
            with neighbours(count):
                record(bench, pool(percent), percent, args.pairs)
        print(f"  pool, planted {percent:g}%: {describe_pool(pool(percent))}")
    if args.mode == "replay":
        print("  Replayed decisions share their runs, so they are not independent.")
        evaluate(args, lambda p, flags: replay(bench, pool(p), p == 0, flags))


def main() -> None:
    args = parse_arguments()
    try:
        bench = Bench(args.build, args.googletest)
        if args.mode == "replay":
            random.seed(1)
        else:
            bench.prepare()
        for count in args.neighbours:
            run_condition(args, bench, count)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"evaluate.py: error: {error}")


if __name__ == "__main__":
    main()
