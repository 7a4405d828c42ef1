#!/usr/bin/env python3
"""Measures what the plugin and LLVM's own timers add to a whole compile.

The compile is `opt -O2` or, with --clang, clang's from source to object file.
With --host, it measures the preload in an unchanged lli or PostgreSQL 15, and
with --jit, all of `phasetime run --jit` on any command.

The cases take turns, in a new order each round. Every change is the median,
over the rounds, of a run's ratio to the plain run of the same round; "plain
again" shows how much of that is noise.
"""

import argparse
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
from pathlib import Path
from typing import NamedTuple

GOOGLETEST = Path("/usr/src/googletest/googletest")
INCLUDES = [f"-I{GOOGLETEST}", f"-I{GOOGLETEST}/include"]
POSTGRES = Path("/usr/lib/postgresql/15/bin")
# Neither host has flags for both of LLVM's timers, so a preload turns them on.
LLVM_TIMERS = """
#include "llvm/Pass.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/raw_ostream.h"
static struct Timers {
#ifdef GRANULARITY
  Timers() { llvm::timeTraceProfilerInitialize(GRANULARITY, ""); }
  ~Timers() { llvm::consumeError(llvm::timeTraceProfilerWrite("/dev/null", "")); }
#else
  Timers() { llvm::TimePassesIsEnabled = true; }
#endif
} On;
"""
Commands = dict[str, list[str]]


class Run(NamedTuple):
    wall: float
    cpu: float
    peak_kb: int


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    default_build = Path(__file__).resolve().parent.parent / "build"
    parser.add_argument("--build", type=Path, default=default_build)
    parser.add_argument(
        "--input",
        type=Path,
        default=GOOGLETEST / "src/gtest-all.cc",
        help="C, C++, or LLVM IR (default: %(default)s)",
    )
    parser.add_argument(
        "--clang",
        metavar="FLAGS",
        type=shlex.split,
        help="measure clang with these flags, as in --clang='-O0 -g'",
    )
    parser.add_argument(
        "--host",
        choices=["lli", "postgres"],
        help="measure the preload; lli runs the input, and postgres refuses root",
    )
    parser.add_argument(
        "--jit",
        metavar="COMMAND",
        type=shlex.split,
        help="measure `phasetime run --jit`, as in --jit='javac A.java'",
    )
    parser.add_argument(
        "--rounds", type=int, default=20, help="0 skips the timed runs (default: 20)"
    )
    parser.add_argument(
        "--instructions", action="store_true", help="also count instructions (slow)"
    )
    parser.add_argument(
        "--callgrind",
        action="store_true",
        help="also count instructions and simulated cache misses (slower)",
    )
    parser.add_argument(
        "--case",
        action="append",
        metavar="NAME",
        help="run only this case beside plain; may be repeated",
    )
    return parser.parse_args()


def find_llvm_tools(build: Path) -> Path:
    """Returns the bin folder of the LLVM that the plugin was built for."""
    cache = (build / "CMakeCache.txt").read_text()
    found = re.search(r"^LLVM_DIR:\w+=(.*)$", cache, re.M)
    for folder in Path(found[1]).resolve().parents if found else []:
        if (folder / "bin/opt").exists():
            return folder / "bin"
    sys.exit(f"compile-bench: error: found no opt for the LLVM that {build} uses")


def make_module(tools: Path, source: Path, scratch: Path) -> Path:
    if source.suffix in (".ll", ".bc"):
        return source
    module = scratch / "input.bc"
    flags = "-O2 -Xclang -disable-llvm-passes -emit-llvm -c".split() + INCLUDES
    subprocess.run([tools / "clang", *flags, source, "-o", module], check=True)
    return module


def opt_commands(opt: list[str], plugin: Path, scratch: Path) -> Commands:
    """Returns each case's command. All write their reports to a file."""
    loaded = opt + [f"-load={plugin}", f"-load-pass-plugin={plugin}"]
    exact = loaded + ["-time-phases", f"-time-phases-output={scratch}/report"]
    trace = opt + ["-time-trace", f"-time-trace-file={scratch}/trace"]
    return {
        "plain": opt,
        "plain again": opt,
        "off": loaded,
        "exact": exact,
        "sampled": exact + ["-time-phases-mode=sampled"],
        "-time-passes": opt + ["-time-passes", f"-info-output-file={scratch}/info"],
        "-time-trace": trace + ["-time-trace-granularity=0"],
        "-time-trace, 500 us": trace + ["-time-trace-granularity=500"],
    }


def clang_commands(clang: list[str], plugin: Path, scratch: Path) -> Commands:
    """Returns each case's command. All write their reports."""
    loaded = clang + [f"-fplugin={plugin}"]
    exact = list(loaded)
    for flag in ("", "-format=json", f"-output={scratch}/report"):
        exact += ["-mllvm", f"-time-phases{flag}"]
    return {
        "plain": clang,
        "plain again": clang,
        "off": loaded,
        "exact": exact,
        "sampled": exact + ["-mllvm", "-time-phases-mode=sampled"],
        "-ftime-report": clang + ["-ftime-report"],
        "-ftime-trace": clang + ["-ftime-trace", "-ftime-trace-granularity=0"],
        "-ftime-trace, 500 us": clang + ["-ftime-trace"],
    }


def postgres_command(scratch: Path) -> list[str]:
    """Returns a command that compiles and runs one query of 24 sums."""
    data, query = scratch / "data", scratch / "query.sql"
    initdb = [str(POSTGRES / "initdb"), "--no-sync", "--no-locale", str(data)]
    subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL)
    sums = ", ".join(f"sum((a * {n}) % {n + 2})" for n in range(1, 25))
    query.write_text(f"select {sums} from generate_series(1, 9) a\n")
    command = [str(POSTGRES / "postgres"), "--single", "-F", "-D", str(data)]
    for cost in ("jit_above_cost", "jit_optimize_above_cost"):
        command += ["-c", f"{cost}=0"]
    return ["/bin/sh", "-c", f"exec {shlex.join(command)} postgres <{query}"]


def host_commands(host: list[str], tools: Path, lib: Path, scratch: Path) -> Commands:
    """Returns each case's command. `tools` belong to the host's LLVM."""
    ask = [str(tools / "llvm-config"), "--cxxflags", "--ldflags", "--libs"]
    flags = subprocess.check_output(ask, text=True).split()

    def preloading(library: Path, *variables: str) -> list[str]:
        # The shell, which has no LLVM, gets no library.
        if host[0] == "/bin/sh":
            words = shlex.join([f"LD_PRELOAD={library}", *variables])
            return [*host[:2], f"export {words}; {host[2]}"]
        return ["/usr/bin/env", f"LD_PRELOAD={library}", *variables, *host]

    def llvm_timer(name: str, *defines: str) -> list[str]:
        build = ["c++", "-shared", "-fPIC", "-xc++", "-", "-o", str(scratch / name)]
        build += [*defines, *flags]
        subprocess.run(build, input=LLVM_TIMERS, text=True, check=True)
        return preloading(scratch / name)

    preload = lib / "PhaseTimePreload.so"
    options = "-time-phases -time-phases-format=json"
    options += f" -time-phases-output={scratch}/report"
    return {
        "plain": host,
        "plain again": host,
        "off": preloading(preload),
        "exact": preloading(preload, f"PHASETIME_OPTIONS={options}"),
        "-time-passes": llvm_timer("passes.so"),
        "time trace": llvm_timer("all.so", "-DGRANULARITY=0"),
        "time trace, 500 us": llvm_timer("long.so", "-DGRANULARITY=500"),
    }


def jit_commands(command: list[str], tool: Path) -> Commands:
    """Returns each case's command. The tool's own time counts."""
    return {
        "plain": command,
        "plain again": command,
        "run --jit": [str(tool), "run", "--jit", "--", *command],
    }


def run(command: list[str]) -> Run:
    start = time.perf_counter()
    quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
    child = os.posix_spawnp(command[0], command, os.environ, file_actions=quiet)
    _, status, usage = os.wait4(child, 0)
    wall = time.perf_counter() - start
    if status:
        sys.exit(f"compile-bench: error: this failed: {' '.join(command)}")
    return Run(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)


def interleave(commands: Commands, rounds: int, scratch: Path) -> dict[str, list[Run]]:
    runs: dict[str, list[Run]] = {name: [] for name in commands}
    shuffler = random.Random(0)
    for _ in range(rounds):
        for name in shuffler.sample(list(commands), len(commands)):
            # Replacing a file can make the file system flush it.
            for output in ("report", "info", "trace", "out.o", "out.json"):
                (scratch / output).unlink(missing_ok=True)
            runs[name].append(run(commands[name]))
    return runs


def change(values: list[float], bases: list[float]) -> str:
    return f"{statistics.median(v / b - 1 for v, b in zip(values, bases)):+.2%}"


def print_row(name: str, *cells: str) -> None:
    print(f"{name:<20}" + "".join(f"{cell:>14}" for cell in cells), flush=True)


def compare_times(commands: Commands, rounds: int, scratch: Path) -> None:
    runs = interleave(commands, rounds, scratch)
    plain = runs["plain"]
    plain_kb = statistics.median(r.peak_kb for r in plain)
    print_row("", "wall s", "wall", "fastest wall", "CPU", "peak MB")
    for name, mine in runs.items():
        walls, plain_walls = [r.wall for r in mine], [r.wall for r in plain]
        print_row(
            name,
            f"{statistics.median(walls):.3f}",
            change(walls, plain_walls),
            change([min(walls)], [min(plain_walls)]),
            change([r.cpu for r in mine], [r.cpu for r in plain]),
            f"{(statistics.median(r.peak_kb for r in mine) - plain_kb) / 1024:+.2f}",
        )


def count_events(command: list[str], scratch: Path, caches: bool) -> list[float]:
    """Returns instructions and, if asked, first-level and last-level misses."""
    output = scratch / "counts"
    tool, simulate = ("callgrind", "yes") if caches else ("cachegrind", "no")
    flags = [f"--tool={tool}", f"--{tool}-out-file={output}", f"--cache-sim={simulate}"]
    flags.append("--trace-children=yes")
    subprocess.run(["valgrind", *flags, *command], check=True, capture_output=True)
    lines = dict(re.findall(r"^(events|summary): (.*)$", output.read_text(), re.M))
    events = dict(zip(lines["events"].split(), map(float, lines["summary"].split())))
    groups = [["Ir"]] + [["I1mr", "D1mr", "D1mw"], ["ILmr", "DLmr", "DLmw"]] * caches
    return [sum(events.get(name, 0) for name in group) for group in groups]


def compare_counts(commands: Commands, scratch: Path, caches: bool) -> None:
    print_row("", "instructions", *["", "L1 misses", "", "LL misses"] * caches)
    plain: list[float] = []
    for name, command in commands.items():
        if name == "plain again":
            continue
        counts = count_events(command, scratch, caches)
        plain = plain or counts
        pairs = [(f"{c:.0f}", f"{c / p - 1:+.3%}") for c, p in zip(counts, plain)]
        print_row(name, *(cell for pair in pairs for cell in pair))


def show_coverage(exact: list[str], scratch: Path) -> None:
    """Sets the CPU time of all phases against that of the whole process."""
    whole = run(exact + ["-mllvm", "-time-phases-metrics=cpu"])
    phases = json.loads((scratch / "report").read_text())["phases"]
    covered = sum(phase.get("self_cpu_ns", 0) for phase in phases) / 1e9
    print(f"The phases cover {covered / whole.cpu:.1%} of {whole.cpu:.2f} s of CPU")


def compare_empty(opt: str, plugin: Path, scratch: Path, rounds: int) -> None:
    """Sets a Recording of next to nothing, report included, against start-up."""
    nothing = [opt, "-passes=no-op-module", "-disable-output", os.devnull]
    cases = opt_commands(nothing, plugin, scratch)
    commands = {name: cases[name] for name in ("plain", "off", "exact")}
    commands |= {"off again": cases["off"], "version": [opt, "--version"]}
    runs = interleave(commands, rounds, scratch)
    version = statistics.median(r.wall for r in runs["version"])
    print_row("", "ms", "of --version")
    print_row("opt --version", f"{version * 1000:.3f}")
    for label, name, base in (
        ("noise", "off again", "off"),
        ("loading the plugin", "off", "plain"),
        ("an empty Recording", "exact", "off"),
    ):
        cost = statistics.median(
            mine.wall - other.wall for mine, other in zip(runs[name], runs[base])
        )
        print_row(label, f"{cost * 1000:+.3f}", f"{cost / version:+.2%}")


def benchmark(arguments: argparse.Namespace, scratch: Path) -> None:
    plugin = arguments.build.resolve(strict=True) / "lib/PhaseTimePlugin.so"
    tools = find_llvm_tools(arguments.build)
    plugin = plugin.resolve(strict=True)
    opt = str(tools / "opt")
    if arguments.jit:
        plain = arguments.jit
        cases = jit_commands(plain, arguments.build / "bin/phasetime")
    elif arguments.host == "postgres":
        plain = postgres_command(scratch)
        tools = Path("/usr/lib/llvm-14/bin")
        cases = host_commands(plain, tools, plugin.parent, scratch)
    elif arguments.host:
        plain = [str(tools / "lli"), str(make_module(tools, arguments.input, scratch))]
        cases = host_commands(plain, tools, plugin.parent, scratch)
    elif arguments.clang is None:
        module = make_module(tools, arguments.input, scratch)
        plain = [opt, "-passes=default<O2>", "-disable-output", str(module)]
        cases = opt_commands(plain, plugin, scratch)
    else:
        plain = [str(tools / "clang"), *arguments.clang, *INCLUDES]
        plain += ["-c", str(arguments.input), "-o", str(scratch / "out.o")]
        cases = clang_commands(plain, plugin, scratch)
    if not set(arguments.case or []) <= set(cases):
        sys.exit(f"compile-bench: error: the cases are {list(cases)}")
    commands = {name: cases[name] for name in ["plain", *(arguments.case or cases)]}

    print(shlex.join(plain), flush=True)
    if arguments.rounds > 0:
        print(f"\n{arguments.rounds} rounds")
        compare_times(commands, arguments.rounds, scratch)
        if arguments.clang is not None:
            show_coverage(cases["exact"], scratch)
        elif not arguments.host and not arguments.jit:
            print(f"\nStart-up, {arguments.rounds * 25} rounds")
            compare_empty(opt, plugin, scratch, arguments.rounds * 25)
    if arguments.instructions or arguments.callgrind:
        print("\nValgrind")
        compare_counts(commands, scratch, caches=arguments.callgrind)


def main() -> None:
    arguments = parse_arguments()
    os.environ.pop("PHASETIME_OPTIONS", None)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            benchmark(arguments, Path(scratch))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"compile-bench: error: {error}")


if __name__ == "__main__":
    main()
