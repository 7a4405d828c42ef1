#!/usr/bin/env python3
"""Sets the preload's figures for rustc, Numba and Julia against their own.

Usage: utils/check-hosts.py PRELOAD [HOST...]; utils/check-hosts.sh calls it.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

RUST = """
#[no_mangle]
pub fn tally(text: &str) -> usize {
    let words = text.split(' ').map(str::to_uppercase);
    words.collect::<std::collections::BTreeSet<_>>().len()
}
"""
NUMBA = """
import numba, numpy, sys
@numba.njit
def tally(values):
    return numpy.sort(values * values).sum()
print(tally(numpy.arange(10)))
timers = tally.get_metadata(tally.signatures[0])["timers"]
print("llvm_lock", timers["llvm_lock"], file=sys.stderr)
"""
JULIA = """
log = open("passes.yaml", "w")
ccall(:jl_dump_llvm_opt, Cvoid, (Ptr{Cvoid},), log.handle)
tally(values) = sum(sort(values .* values))
println(tally(Int16[3, 1, 2]))
ccall(:jl_dump_llvm_opt, Cvoid, (Ptr{Cvoid},), C_NULL)
close(log)
print(stderr, read("passes.yaml", String))
"""


class Host(NamedTuple):
    command: str
    source: str
    # Finds the host's own figures on its standard error, and gives their unit.
    pattern: str
    seconds: float
    # The groups that those figures cover.
    groups: set[str]


ALL = {"pass", "analysis", "codegen"}
RUSTC = "rustc -O --crate-type=lib --emit=asm=- -Ccodegen-units=1 -Ztime-passes"
HOSTS = {
    "rustc": Host(RUSTC, RUST, r"time: +([\d.]+);.*\tLLVM_passes", 1, ALL),
    "numba": Host("/usr/bin/python3", NUMBA, r"llvm_lock ([\d.]+)", 1, ALL),
    "julia": Host("julia", JULIA, r"time_ns: (\d+)", 1e-9, ALL - {"codegen"}),
}


def check(name: str, host: Host, preload: Path, folder: Path) -> bool:
    (folder / "program").write_text(host.source)

    def run(**more: str) -> "subprocess.CompletedProcess[str]":
        command = [*host.command.split(), "program"]
        env = {**os.environ, "RUSTC_BOOTSTRAP": "1", **more}
        return subprocess.run(
            command, cwd=folder, env=env, check=True, capture_output=True, text=True
        )

    # The hosts go by the wall clock.
    options = "-time-phases -time-phases-clock=wall -time-phases-format=json"
    timed = run(
        LD_PRELOAD=str(preload),
        PHASETIME_OPTIONS=f"{options} -time-phases-output={folder}/profiles/",
    )
    (file,) = (folder / "profiles").iterdir()
    profile = json.loads(file.read_text())
    ours = sum(p["self_ns"] for p in profile["phases"] if p["group"] in host.groups)
    theirs = sum(map(float, re.findall(host.pattern, timed.stderr))) * host.seconds
    share = ours / 1e9 / theirs
    print(f"{name}: the phases have {share:.1%} of the {theirs:.2f} s that it gives")

    units = [unit for unit in profile["units"] if "tally" in unit["name"]]
    checks = {
        "the output is the same": run().stdout == timed.stdout,
        "the totals are within 10%": 0.9 <= share <= 1.1,
        "the function is one unit": len({u["name"] for u in units}) == len(units) > 0,
        "its unit holds code generation": all(
            any("Register Allocator" in phase["name"] for phase in unit["phases"])
            for unit in units
        ),
    }
    for claim, holds in checks.items():
        if not holds:
            print(f"{name}: error: it is not true that {claim}", file=sys.stderr)
    return all(checks.values())


def main() -> int:
    failed = False
    for name in sys.argv[2:] or HOSTS:
        with tempfile.TemporaryDirectory() as folder:
            failed |= not check(name, HOSTS[name], Path(sys.argv[1]), Path(folder))
    return failed


if __name__ == "__main__":
    sys.exit(main())
